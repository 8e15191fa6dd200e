#pragma once

#include "config/setting.hpp"

namespace corella::cli {

// A script that was saved with CRLF leaves one at the end of the line.
[[nodiscard]] std::vector<std::string> without_carriage_return(std::vector<std::string> words);

[[nodiscard]] bool takes_a_value(const SettingTable& table, const std::string& word);

// The words of a command as people type them, put so that CLI11 reads what they mean. Throws a
// usage Error.
[[nodiscard]] std::vector<std::string> plain_words(const SettingTable& table,
                                                   std::span<const std::string> words);

}  // namespace corella::cli
