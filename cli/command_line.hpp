#pragma once

#include "cli/command.hpp"

namespace corella::cli {

// The word up to any "=".
[[nodiscard]] std::string name_in(const std::string& word);

// What would be the first word's value, if that is a flag which takes one.
[[nodiscard]] std::string value_after(std::span<const std::string> words);

// The words of a command as people type them, put so that CLI11 reads what they mean. Throws a
// usage Error.
[[nodiscard]] std::vector<std::string> plain_words(const Flags& flags,
                                                   std::span<const std::string> words);

}  // namespace corella::cli
