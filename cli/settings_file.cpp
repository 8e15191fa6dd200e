#include "cli/settings_file.hpp"

#include <CLI/CLI.hpp>

#include "cli/equal_command.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::cli {
namespace {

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

// One name=value a line. A name that is repeated gets a list.
SettingsFile parse_cfg(std::string_view text, std::string_view file_name) {
  SettingsFile file;
  std::istringstream lines{std::string{text}};
  const char line_end = text.find('\n') == std::string_view::npos ? '\r' : '\n';
  unsigned number = 0;
  for (std::string line; std::getline(lines, line, line_end);) {  // the library counts no lines
    const auto place = formatted("{}:{}", file_name, ++number);
    const auto items = items_in(line);
    if (items.empty()) continue;
    const auto written = line.substr(0, line.find('#'));
    if (written.find('=') == std::string::npos || items.size() > 1)
      throw Error{Fault::usage, "{}: write one name=value a line, and # before a comment.", place};
    if (written != line && !written.ends_with(' ') && !written.ends_with('\t')) {
      throw Error{Fault::usage,
                  "{}: # begins a comment, which would cut this value short. Put a space before a "
                  "comment, and give a value that holds # on the command line.",
                  place};
    }
    const auto& name = file.order.emplace_back(setting_name_of(items[0].first));
    auto setting = std::ranges::find(file.settings, name, &Setting::name);
    if (setting == file.settings.end()) setting = file.settings.insert(setting, {name, {}, place});
    setting->values.push_back(items[0].second);
  }
  return file;
}

}  // namespace

SettingsFile read_settings(const std::filesystem::path& path) {
  const std::string text = read_config(path);
  const auto ending = lower_case(path.extension().string());
  if (ending == ".toml") refuse_grin_miner_file(path.string(), items_in(text));
  if (ending == ".cfg") return parse_cfg(text, path.string());
  return {parse_config(text, path.string())};
}

}  // namespace corella::cli
