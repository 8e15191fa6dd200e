#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string_view>

#include "support/clock.hpp"
#include "support/text.hpp"

// Values as people type them. Each parser ignores letter case and surrounding space, and throws a
// usage Error that names the setting.
namespace corella {

// Digits alone, with no sign, and within 64 bits.
[[nodiscard]] std::optional<std::uint64_t> to_integer(std::string_view digits, int base = 10);

// Decimal, or hexadecimal after 0x.
[[nodiscard]] std::uint64_t parse_integer(
    std::string_view setting, std::string_view text, std::uint64_t least = 0,
    std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

// At least a millisecond, so that no period comes out as zero.
[[nodiscard]] double parse_seconds(std::string_view setting, std::string_view text);
[[nodiscard]] inline Duration parse_time(std::string_view setting, std::string_view text) {
  return from_seconds(parse_seconds(setting, text));
}

// Above 0, such as a price.
[[nodiscard]] double parse_amount(std::string_view setting, std::string_view text);

// 11GiB, 11G, 10.5 GB or 11264MiB. Units are binary however they are spelt, as on a card's box.
[[nodiscard]] std::uint64_t parse_size(std::string_view setting, std::string_view text);

// The same, but a number without a unit is of MiB, and may be 0.
[[nodiscard]] std::uint64_t parse_mebibytes(std::string_view setting, std::string_view text);

// 0 or 0.0, which turns some settings off.
[[nodiscard]] bool is_zero(std::string_view text);

// on/off, true/false, yes/no or 1/0.
[[nodiscard]] std::optional<bool> to_switch(std::string_view text);
[[nodiscard]] bool parse_switch(std::string_view setting, std::string_view text);

[[nodiscard]] Bytes parse_hex(std::string_view setting, std::string_view text);

// Lower case, trimmed, and without a leading 0x.
[[nodiscard]] std::string hex_digits(std::string_view text);

}  // namespace corella
