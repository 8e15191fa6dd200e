#include "config/config_file.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cerrno>
#include <cstring>
#include <sstream>

#include "config/foreign_flags.hpp"
#include "platform/folders.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/json.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr const char* kBackslashes =
    R"(JSON reads a backslash together with the next letter, so that \t is a tab. Write each as \\, or use / in a path.)";

// The library's words, between its own heading and its quotation, which may be a password.
std::string cause_of(const Json::exception& error) {
  const std::string_view what = error.what();
  const auto dash = what.find(" - ");
  if (dash == std::string_view::npos) return "a number is too large";
  const auto cause = what.substr(dash + 3);
  return std::string{cause.substr(0, cause.find("; last read"))};
}

// Takes the library's events, since only they give a number as it was written: a login may be 1.10.
class Parser final : public Json::json_sax_t {
 public:
  Parser(std::string_view text, std::string_view file_name)
      : text_{text}, file_name_{file_name}, stream_{std::string{text}} {}

  std::vector<Assignment> run() {
    Json::sax_parse(stream_, this, Json::input_format_t::json, true, true);
    return std::move(settings_);
  }

  bool start_object(std::size_t /*size*/) override { return require(depth_++ == 0); }
  bool start_array(std::size_t /*size*/) override { return require(depth_++ == 1); }
  bool end_object() override { return true; }
  bool end_array() override { return --depth_ > 0; }
  bool key(std::string& name) override {
    settings_.push_back({setting_name_of(name), {}, place(), false, false});
    return true;
  }

  bool string(std::string& text) override {
    // Only those at its end are white space that came with pasting.
    if (text.find_first_of("\b\f\n\r\t") >= text.find_last_not_of(" \n\r\t") + 1) return add(text);
    throw Error{Fault::usage, "{}: {}", place(), kBackslashes};
  }
  bool number_integer(std::int64_t number) override { return add(std::to_string(number)); }
  bool number_unsigned(std::uint64_t number) override { return add(std::to_string(number)); }
  bool number_float(double /*number*/, const std::string& text) override { return add(text); }
  bool binary(Json::binary_t& /*bytes*/) override { return require(false); }
  bool boolean(bool value) override {
    add(value ? "true" : "false");
    settings_.back().has_boolean = true;
    return true;
  }
  bool null() override {
    if (depth_ <= 1) return require(depth_ == 1);
    throw Error{Fault::usage, R"({}: a list cannot hold null. Write "" for an empty value.)",
                place()};
  }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    if (cause_of(error).find("backslash") != std::string::npos ||
        cause_of(error).find("'\\u'") != std::string::npos)
      throw Error{Fault::usage, "{}: {}", place(), kBackslashes};
    throw Error{Fault::usage,
                "{}: this is not JSON: {}. Put names and text in double quotes, with commas "
                "between settings and none after the last.",
                place(), cause_of(error)};
  }

 private:
  bool require(bool fits) {
    if (fits) return true;
    throw Error{Fault::usage,
                R"({}: write one object of plain values or lists, like {{"pool": ["HOST:PORT"], )"
                R"("user": "LOGIN"}}.)",
                place()};
  }

  bool add(std::string value) {
    require(depth_ > 0);
    settings_.back().values.push_back(std::move(value));
    return true;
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
  int depth_ = 0;
  std::vector<Assignment> settings_;
};

// Each name and value of a line or a file, whole: a comma or a space makes no list.
NamedValues items_in(std::string_view text) {
  constexpr char kNever = '\n';
  std::istringstream lines{std::string{trimmed(text)}};
  CLI::ConfigBase format;
  NamedValues items;
  for (const auto& item : format.arrayBounds(kNever, kNever)->from_config(lines))
    items.emplace_back(item.fullname(), join(item.inputs, ","));
  return items;
}

// One name=value a line.
std::vector<Assignment> parse_cfg(std::string text, std::string_view file_name) {
  std::vector<Assignment> given;
  text = CLI::detail::find_and_replace(text, "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
  std::istringstream lines{text};
  unsigned number = 0;
  for (std::string line; std::getline(lines, line);) {  // the library counts no lines
    const auto place = formatted("{}:{}", file_name, ++number);
    const auto items = items_in(line);
    if (items.empty()) continue;
    const auto written = line.substr(0, line.find('#'));
    if (!is_utf8(written))
      throw Error{Fault::usage, "{}: this is not UTF-8 text. Save the file as UTF-8.", place};
    const bool is_command_line = trimmed(name_in(written)).find(" -") != std::string_view::npos;
    if (written.find('=') == std::string::npos || items.size() > 1 || is_command_line)
      throw Error{Fault::usage, "{}: write one name=value a line, and # before a comment.", place};
    if (written != line && !written.ends_with(' ') && !written.ends_with('\t')) {
      throw Error{Fault::usage,
                  "{}: # begins a comment, which would cut this value short. Put a space before a "
                  "comment, and give a value that holds # on the command line.",
                  place};
    }
    given.push_back({setting_name_of(items[0].first), {items[0].second}, place});
  }
  return given;
}

// Files of 0.1.0 and 0.2.0 may tune what no kernel has any more.
void migrate_tuning(Assignment& tuning) {
  const auto gone = split(
      "post_quads post_slices judge_passes sieve_cell_edges resident_threads sieve_bits_per_edge",
      " ");
  for (std::string& value : tuning.values) {
    auto knobs = split(lower_case(value), ",");
    const auto is_gone = [&](const std::string& knob) {
      return std::ranges::count(gone, trimmed(name_in(knob))) > 0;
    };
    if (std::erase_if(knobs, is_gone) == 0) continue;
    value = join(knobs, ",");
    log::warning("{}: some of this tuning is for an earlier release. The rest applies: \"{}\".",
                 tuning.place, value);
  }
}

}  // namespace

std::vector<Assignment> parse_config(std::string_view text, std::string_view file_name) {
  return Parser{text, file_name}.run();
}

std::filesystem::path usual_config_file() { return platform::config_folder() / "config.json"; }

std::string read_config(const std::filesystem::path& path) {
  if (const auto text = read_file(path, kLargestConfigBytes)) {
    if (text->find('\0') == std::string::npos) return *text;
    throw Error{Fault::usage, "{}: this is not UTF-8 text. Save it as UTF-8.", path.string()};
  }
  const int cause = errno;
  if (cause == EFBIG) {
    throw Error{Fault::usage, "--config: {} is larger than {}. Give the path of a settings file.",
                path.string(), size_text(kLargestConfigBytes)};
  }
  throw Error{Fault::usage, "--config: cannot read {}: {}. Give the path of a settings file.",
              path.string(), std::strerror(cause)};
}

std::vector<Assignment> read_config_file(const std::filesystem::path& path) {
  const std::string text = read_config(path);
  const auto ending = lower_case(path.extension().string());
  if (ending == ".toml") refuse_grin_miner_file(path.string(), items_in(text));
  auto given =
      ending == ".cfg" ? parse_cfg(text, path.string()) : parse_config(text, path.string());
  if (const auto nested = std::ranges::find(given, "config", &Assignment::name);
      nested != given.end())
    throw Error{Fault::usage,
                R"({}: there is no setting "config" in a file. Put all settings in one.)",
                nested->place};
  for (Assignment& each : given) {
    if (each.name == "tuning") migrate_tuning(each);
  }
  return given;
}

}  // namespace corella
