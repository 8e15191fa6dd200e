#pragma once

#include <cstdint>
#include <span>

#include "pow/graph.hpp"

namespace corella {

inline constexpr std::size_t kTestHeaderBytes = 80;
inline constexpr std::size_t kMiningHashBytes = 32;

// Grin's and MWC's convention: the nonce follows `pre_pow`, big-endian.
[[nodiscard]] Keys grin_keys(std::span<const std::uint8_t> pre_pow, std::uint64_t nonce);

// Tari's convention: the nonce, big-endian, comes before the mining hash.
[[nodiscard]] Keys tari_keys(std::span<const std::uint8_t> mining_hash, std::uint64_t nonce);

// By the convention of the family's chains.
[[nodiscard]] inline Keys job_keys(Family family, std::span<const std::uint8_t> pre_pow,
                                   std::uint64_t nonce) {
  return family == Family::cuckaroo ? tari_keys(pre_pow, nonce) : grin_keys(pre_pow, nonce);
}

// The test convention: `header`, zero-padded to 80 bytes, ends in the nonce, little-endian.
[[nodiscard]] Keys test_keys(std::span<const std::uint8_t> header, std::uint32_t nonce);

// A family's graphs where no header is given: those of a test header or a mining hash of zeros.
[[nodiscard]] Keys default_keys(Family family, std::uint64_t nonce);

}  // namespace corella
