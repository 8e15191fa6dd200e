#pragma once

#include <cstdint>
#include <span>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace corella {

// A block header up to its nonce, on Grin and MWC.
inline constexpr std::size_t kPrePowBytes = 238;

// The fields of it that a miner or a test pool has use for.
struct HeaderFields {
  std::uint64_t height = 0;
  std::uint64_t timestamp = 0;
  Hash previous_block{};
  std::uint64_t total_difficulty = 0;  // this block's included

  bool operator==(const HeaderFields&) const = default;
};

// `pre_pow` has kPrePowBytes.
[[nodiscard]] HeaderFields read_pre_pow(std::span<const std::uint8_t> pre_pow);

// A version 5 header whose other fields are zero.
[[nodiscard]] Bytes make_pre_pow(const HeaderFields& fields);

}  // namespace corella
