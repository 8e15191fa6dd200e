#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace corella {

// Nothing, with the cause in errno, if the file cannot be read or holds over `most_bytes` (EFBIG).
[[nodiscard]] std::optional<std::string> read_file(const std::filesystem::path& path,
                                                   std::size_t most_bytes = 64 << 20);

// Readers see the old contents or the new, never a part, even with several writers. Creates the
// folder. Nobody but its owner can ever read a private one. Throws Error.
void replace_file(const std::filesystem::path& path, std::string_view contents,
                  bool is_private = false);

}  // namespace corella
