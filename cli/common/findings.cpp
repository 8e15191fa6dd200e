#include "cli/common/findings.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "console/output.hpp"
#include "platform/folders.hpp"
#include "support/text.hpp"

namespace corella::cli {
namespace {

constexpr std::size_t kLabelWidth = 14;

// A path in a message would tell the user's name.
std::string without_home(std::string_view message) {
  const std::string home = platform::home_folder().string();
  return home.size() > 1 ? boost::replace_all_copy(std::string{message}, home, "~")
                         : std::string{message};
}

}  // namespace

void Findings::add(std::string_view label, std::string_view text, const Json& members) {
  std::vector<std::string> lines;
  for (const auto& line : split(text, "\n")) {
    lines.push_back(formatted("{:<{}} {}", std::exchange(label, ""), kLabelWidth, printable(line)));
  }
  add_table(join(lines, "\n"), members);
}

void Findings::add_table(std::string_view table, const Json& members) {
  const std::scoped_lock lock{mutex_};
  members_.update(members);
  if (!as_json_) print_line(table);
}

void Findings::add_warning(std::string_view message) {
  const std::string text = without_home(message);
  add("Warning", text, Json::object());
  const std::scoped_lock lock{mutex_};
  members_["warnings"].push_back(text);
}

void Findings::add_failure(std::string_view step, std::string_view message) {
  const std::string text = without_home(message);
  add("FAILED", formatted("{}: {}", step, text), Json::object());
  const std::scoped_lock lock{mutex_};
  members_["failures"].push_back({{"step", step}, {"message", text}});
}

int Findings::finish() {
  const std::scoped_lock lock{mutex_};
  const bool has_passed = members_["failures"].empty();
  print_line(as_json_ ? json_text(members_, 2)
                      : formatted("{:<{}} {} step passed.", "Result", kLabelWidth,
                                  has_passed ? "Every" : "Not every"));
  return has_passed ? 0 : 1;
}

std::optional<double> bounty_mark_for(std::string_view card) {
  const std::string name = lower_case(card);
  const auto has = [&](std::string_view words) { return name.find(words) != std::string::npos; };
  if (has("rtx 4070 ti") && !has("super")) return 1.2;
  if (has("rx 6900 xt")) return 1.0;
  return std::nullopt;
}

}  // namespace corella::cli
