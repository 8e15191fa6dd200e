#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

// A JSON object keyed by the names of long flags. Comments are allowed.
namespace corella {

struct Setting {
  std::string name;                 // in lower case, with hyphens between its words
  std::vector<std::string> values;  // as they would be typed; none for null
  std::string place;                // "FILE:LINE"
  bool has_boolean = false;
};

// In the file's order. These throw a usage Error that gives the place, and never quotes a value.
[[nodiscard]] std::vector<Setting> parse_config(std::string_view text, std::string_view file_name);
[[nodiscard]] std::vector<Setting> read_config(const std::filesystem::path& path);

}  // namespace corella
