#pragma once

#include <cstdint>
#include <span>

#include "pow/graph.hpp"

namespace corella {

inline constexpr std::size_t kTestHeaderBytes = 80;

// Grin's and MWC's convention: the nonce follows `pre_pow`, big-endian.
[[nodiscard]] Keys grin_keys(std::span<const std::uint8_t> pre_pow, std::uint64_t nonce);

// The test convention: `header`, zero-padded to 80 bytes, ends in the nonce, little-endian.
[[nodiscard]] Keys test_keys(std::span<const std::uint8_t> header, std::uint32_t nonce);

}  // namespace corella
