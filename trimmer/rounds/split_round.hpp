#pragma once

#include "trimmer/rounds/splitting.hpp"

namespace corella {

// An exact round: split sorts some lines into the scratch area, and trim empties it again.
struct SplitRound {
  // What trim writes.
  enum class Output : std::uint8_t {
    survivors,
    whole_survivors,  // their edge index replaced by the node that it leads to
  };

  [[nodiscard]] static SplitRound plan(Draft& draft, const Splitting& splitting, Output output);

  // Trims what `split` sorts into the same lines of `out`, and returns `out` with its new counts.
  kernels::Grid schedule(Schedule& schedule, const LineLauncher& split, kernels::Grid out) const;
  bool operator==(const SplitRound&) const = default;

  Splitting splitting;
  KernelId trim = 0;
  std::uint32_t out_table = 0;
  unsigned spread_bits = 0;
};

}  // namespace corella
