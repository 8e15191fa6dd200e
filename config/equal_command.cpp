#include <algorithm>
#include <map>

#include "config/config_file.hpp"
#include "config/foreign_flags.hpp"
#include "platform/folders.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

// For people to paste. A password, and whatever quotes would not keep from a shell, is left for
// them to add.
std::string flag_with(const std::string& name, const std::string& value) {
  const auto is_harmless = [](std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char letter) {
      return std::isalnum(letter) != 0 ||
             std::string_view{"._-:/@,+"}.find(static_cast<char>(letter)) != std::string_view::npos;
    });
  };
  if (value.empty() || !is_harmless(name)) return "";
  if (name == "pass") return " --pass PASSWORD";
  if (is_harmless(value)) return formatted(" --{} {}", name, value);
  if (value == legible(value) && value.find_first_of("\"$`\\%!") == std::string::npos)
    return formatted(" --{} \"{}\"", name, value);
  return formatted(" --{} {}", name, name == "user" ? "YOUR_LOGIN" : "VALUE");
}

std::string flags_of(const Json& settings, bool may_hold_pools = true) {
  std::string flags;
  if (!settings.is_object()) return flags;
  for (const auto& [key, value] : settings.items()) {
    const auto name = setting_name_of(key);
    std::vector<std::string> values;
    for (const Json& each : value) {  // a plain value is its own only element
      if (name == "pools" && may_hold_pools) flags += flags_of(each, false);
      if (each.is_primitive())
        values.push_back(each.is_string() ? each.get<std::string>() : json_text(each));
    }
    flags += flag_with(name, join(values, ","));
  }
  return flags;
}

[[noreturn]] void refuse_format(const std::string& file, const char* format,
                                const std::string& flags) {
  throw Error{Fault::usage, "{} is in {}, which Corella does not read. {}", file, format,
              flags.empty() ? "Give --pool HOST:PORT and --user LOGIN in its place."
                            : "The equal command is:\n  corella mine" + flags};
}

}  // namespace

void refuse_grin_miner_file(const std::string& file, const NamedValues& items) {
  static const std::map<std::string, std::string> flag_of_key{
      {"mining.stratum_server_addr", "pool"},
      {"mining.stratum_server_login", "user"},
      {"mining.stratum_server_password", "pass"},
      {"mining.stratum_server_tls_enabled", "tls"}};
  std::string flags;
  for (const auto& [key, value] : items) {
    if (flag_of_key.contains(key)) flags += flag_with(flag_of_key.at(key), value);
  }
  refuse_format(file, "grin-miner's TOML", flags);
}

void refuse_profile(const std::string& file, const std::string& profile) {
  constexpr int kDeepest = 4;
  const auto all = Json::parse(
      read_config(platform::path_of(file)),
      [](int depth, Json::parse_event_t, Json&) { return depth <= kDeepest; }, false, true);
  if (!all.is_object())
    throw Error{Fault::usage, "{} is not lolMiner's JSON of profiles. Check its syntax.", file};
  std::map<std::string, Json> sections;
  for (const auto& [name, section] : all.items()) {
    if (section.is_object()) sections[lower_case(name)] = section;
  }
  auto defaults = sections.extract("defaults");
  Json settings = defaults ? defaults.mapped() : Json::object();
  const auto chosen = sections.find(lower_case(trimmed(profile)));
  if (chosen == sections.end()) {
    std::vector<std::string> names;
    names.reserve(sections.size());
    for (const auto& section : sections) names.push_back(section.first);
    throw Error{Fault::usage,
                "{} is in lolMiner's JSON of profiles, which Corella does not read. For the equal "
                "command, give --profile with one of its profiles: {}.",
                file, join(names, ", ")};
  }
  settings.update(chosen->second);
  refuse_format(file, "lolMiner's JSON of profiles", flags_of(settings));
}

}  // namespace corella
