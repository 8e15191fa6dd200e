#pragma once

#include <cstdint>
#include <span>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace corella {

// A block header up to its nonce, on Grin and MWC.
inline constexpr std::size_t kPrePowBytes = 238;
// Epic Cash's has this many more for each of its algorithms.
inline constexpr std::size_t kEpicAlgorithmBytes = 9;

// Of headers since the last hard forks, in which each chain phased a graph size out.
inline constexpr std::uint16_t kGrinVersion = 5;
inline constexpr std::uint16_t kMwcVersion = 2;
inline constexpr std::uint16_t kEpicVersion = 6;

// The fields of it that a miner or a test pool has use for.
struct HeaderFields {
  std::uint16_t version = kGrinVersion;
  std::uint64_t height = 0;
  std::uint64_t timestamp = 0;
  Hash previous_block{};
  std::uint64_t total_difficulty = 0;  // this block's included; not on Epic Cash
  std::uint32_t secondary_scaling = 0;
  std::size_t algorithms = 0;  // that an Epic Cash header lists

  bool operator==(const HeaderFields&) const = default;
};

// `pre_pow` has at least kPrePowBytes.
[[nodiscard]] HeaderFields read_pre_pow(std::span<const std::uint8_t> pre_pow);

[[nodiscard]] inline bool is_epic_pre_pow(std::span<const std::uint8_t> pre_pow) {
  return pre_pow.size() > kPrePowBytes &&
         (pre_pow.size() - kPrePowBytes) % kEpicAlgorithmBytes == 0;
}

// Its other fields are zero.
[[nodiscard]] Bytes make_pre_pow(const HeaderFields& fields);

}  // namespace corella
