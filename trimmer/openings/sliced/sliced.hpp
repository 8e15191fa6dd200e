#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trimmer/rounds/split_round.hpp"

namespace corella {

// A round that hashes its edges afresh, for as many lines at a time as the store holds.
struct SeededRound {
  KernelId seed = 0;
  Buckets seeded;
  std::vector<std::uint32_t> slices;  // their numbers of lines
  unsigned seed_spread = 0;
  SplitRound trimming;

  bool operator==(const SeededRound&) const = default;
};

// The opening that fits any device. Its lean rounds strike their dead from the live-edge bitmap.
// Its last round hashes each survivor's other node as it judges, and so leaves whole edges.
struct SlicedOpening {
  static constexpr Family kFamily = Family::cuckatoo;

  [[nodiscard]] static std::vector<Choice> choices(const Brief& brief);
  [[nodiscard]] static SlicedOpening plan(Draft& draft) { return plan_from(draft, 1); }
  // For an opening that runs the earlier rounds itself, and leaves its survivors in `live_edges`.
  [[nodiscard]] static SlicedOpening plan_from(Draft& draft, unsigned first_round);

  [[nodiscard]] WholeEdges whole_edges() const;
  Cells schedule(Schedule& schedule) const;
  [[nodiscard]] std::string slices_text() const;
  static void finish(Schedule& /*schedule*/, const kernels::Grid& /*survivors*/) {}
  [[nodiscard]] std::string description() const;
  bool operator==(const SlicedOpening&) const = default;

  std::vector<SeededRound> rounds;
  Region live_edges;
  Room whole;  // these cells replace the last round's seeded ones, line by line
  KernelId revive = 0;
  KernelId strike = 0;
};

}  // namespace corella
