#include "config/config_file.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

using Json = nlohmann::json;

constexpr std::size_t kLargestFile = std::size_t{64} << 10;

std::string flag_name_of(const std::string& key) {
  return join(split(lower_case(key), "-_ "), "-");
}

// The library's words, between its own heading and its quotation, which may be a password.
std::string cause_of(const Json::exception& error) {
  const std::string_view what = error.what();
  const auto dash = what.find(" - ");
  if (dash == std::string_view::npos) return "a number is too large";
  const auto cause = what.substr(dash + 3);
  return std::string{cause.substr(0, cause.find("; last read"))};
}

class Parser {
 public:
  Parser(std::string_view text, std::string_view file_name)
      : text_{text}, file_name_{file_name}, stream_{std::string{text}} {}

  std::vector<Setting> run() {
    const auto hear = [this](int depth, Json::parse_event_t event, const Json& value) {
      take(depth, event, value);
      return true;
    };
    try {
      std::ignore = Json::parse(stream_, hear, true, true);
    } catch (const Json::exception& error) {
      throw Error{Fault::usage,
                  "{}: this is not JSON: {}. Put names and text in double quotes, with commas "
                  "between settings and none after the last.",
                  place(), cause_of(error)};
    }
    return std::move(settings_);
  }

 private:
  void take(int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
    if (event == Event::object_end || event == Event::array_end) return;
    if ((depth == 0) != (event == Event::object_start) || (depth > 1 && event != Event::value)) {
      throw Error{Fault::usage,
                  R"({}: write one object of plain values or lists, like {{"pool": ["HOST:PORT"], )"
                  R"("user": "LOGIN"}}.)",
                  place()};
    }
    if (event == Event::key) settings_.push_back({flag_name_of(value), {}, place()});
    if (event == Event::value && value.is_null() && depth > 1) {
      throw Error{Fault::usage, R"({}: a list cannot hold null. Write "" for an empty value.)",
                  place()};
    }
    if (event == Event::value && !value.is_null()) {
      settings_.back().has_boolean |= value.is_boolean();
      settings_.back().values.push_back(value.is_string() ? value.get<std::string>()
                                                          : value.dump());
    }
  }

  // Of the last character that the library has read.
  std::string place() {
    const auto read =
        static_cast<std::size_t>(stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in));
    const auto before = text_.substr(0, std::max<std::size_t>(read, 1) - 1);
    return formatted("{}:{}", file_name_, 1 + std::ranges::count(before, '\n'));
  }

  std::string_view text_;
  std::string_view file_name_;
  std::istringstream stream_;
  std::vector<Setting> settings_;
};

}  // namespace

std::vector<Setting> parse_config(std::string_view text, std::string_view file_name) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error{Fault::usage, "{}: this is not UTF-8 text. Save it as UTF-8.", file_name};
  }
  return Parser{text, file_name}.run();
}

std::vector<Setting> read_config(const std::filesystem::path& path) {
  std::ifstream file{path, std::ios::binary};
  std::string text(kLargestFile + 1, '\0');
  file.read(text.data(), std::ssize(text));
  if (!file.is_open() || file.bad()) {
    throw Error{Fault::usage, "--config: cannot read {}: {}. Give the path of a JSON file.",
                path.string(), std::strerror(errno)};
  }
  if (!file.eof()) {
    throw Error{Fault::usage, "--config: {} is larger than {}. Give the path of a settings file.",
                path.string(), size_text(kLargestFile)};
  }
  text.resize(static_cast<std::size_t>(file.gcount()));
  return parse_config(text, path.string());
}

}  // namespace corella
