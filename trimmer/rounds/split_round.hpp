#pragma once

#include "trimmer/rounds/splitting.hpp"

namespace corella {

// An exact round: split sorts some lines into the scratch area, and trim empties it again.
struct SplitRound {
  // What trim writes.
  enum class Output : std::uint8_t {
    survivors,
    whole_survivors,  // their edge index replaced by the node that it leads to
    dead_indices,
  };

  [[nodiscard]] static SplitRound plan(Draft& draft, const Splitting& splitting, Output output);

  // Trims some lines of `in` into the same lines of `out`, and returns `out` with its new counts.
  kernels::Grid schedule(Schedule& schedule, const Cells& in, kernels::Grid out,
                         std::uint32_t first_line, std::uint32_t lines) const;
  bool operator==(const SplitRound&) const = default;

  Splitting splitting;
  KernelId trim = 0;
  std::uint32_t out_table = 0;
  unsigned spread_bits = 0;
};

}  // namespace corella
