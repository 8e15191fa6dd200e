#pragma once

#include <filesystem>

#include "config/setting.hpp"

// The files in which Corella and other miners keep their settings. All of these throw a usage Error
// that gives the place, and never quotes a value.
namespace corella {

inline constexpr std::size_t kLargestConfigBytes = std::size_t{64} << 10;

// What `setup` writes, and a double click mines from.
[[nodiscard]] std::filesystem::path usual_config_file();

[[nodiscard]] std::string read_config(const std::filesystem::path& path);

// A JSON object keyed by the names of long flags. Comments are allowed.
[[nodiscard]] std::vector<Assignment> parse_config(std::string_view text,
                                                   std::string_view file_name);

// In the file's order. Its ending tells its format: lolMiner's .cfg, or else JSON.
[[nodiscard]] std::vector<Assignment> read_config_file(const std::filesystem::path& path);

}  // namespace corella
