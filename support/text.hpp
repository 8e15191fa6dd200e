#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace corella {

using Bytes = std::vector<std::uint8_t>;

[[nodiscard]] std::string to_hex(std::span<const std::uint8_t> bytes);

// Either letter case; white space may stand between bytes.
[[nodiscard]] std::optional<Bytes> from_hex(std::string_view hex);

// Without surrounding white space or a byte order mark.
[[nodiscard]] std::string_view trimmed(std::string_view text);

[[nodiscard]] std::string lower_case(std::string_view text);

// The non-empty pieces between any of `separators`, trimmed.
[[nodiscard]] std::vector<std::string> split(std::string_view text, std::string_view separators);

[[nodiscard]] std::string join(std::span<const std::string> pieces, std::string_view separator);
[[nodiscard]] std::string join(std::span<const std::uint64_t> numbers, std::string_view separator);

// Printable ASCII as it is, and every other byte as \xNN.
[[nodiscard]] std::string printable(std::string_view text);

[[nodiscard]] bool is_utf8(std::string_view text);

// For a name that the user chose: as it is if it is UTF-8 without control characters, and
// otherwise as printable() gives it.
[[nodiscard]] std::string legible(std::string_view name);

// The one of `names` that `name` is likely a typo of, if any.
[[nodiscard]] std::optional<std::string> likely_meant(std::string_view name,
                                                      std::span<const std::string> names);

// "too_hot" is "too hot".
[[nodiscard]] inline std::string in_words(std::string_view name) {
  return join(split(name, "_"), " ");
}

// "11.2 GiB"
[[nodiscard]] std::string size_text(std::uint64_t bytes);

}  // namespace corella
