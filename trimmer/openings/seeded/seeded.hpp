#pragma once

#include "trimmer/rounds/split_round.hpp"

namespace corella {

// The opening for a device with room and bandwidth for the whole graph. It seeds every edge into
// the cells. Its one round hashes each survivor's other node as it judges, and so leaves whole
// edges.
struct SeededOpening {
  static constexpr Family kFamily = Family::cuckatoo;

  struct Choice {
    unsigned workspaces = 1;
    std::uint32_t scratch_lines = 0;
  };

  [[nodiscard]] static std::vector<Choice> choices(const PlanRequest& request);
  [[nodiscard]] static SeededOpening plan(Draft& draft, const Choice& choice);
  [[nodiscard]] static bool follows(const Tuning& tuning) { return tuning.lean_rounds == 0; }
  [[nodiscard]] WholeEdges whole_edges() const { return {2, seeded.offset, whole}; }
  Cells schedule(Schedule& schedule) const;
  static void finish(Schedule& /*schedule*/, const kernels::Grid& /*survivors*/) {}
  [[nodiscard]] static std::string description() { return "seeded"; }
  bool operator==(const SeededOpening&) const = default;

  KernelId seed = 0;
  unsigned seed_spread = 0;
  Buckets seeded;
  SplitRound trimming;
  Room whole;  // these cells replace the seeded ones, line by line
};

}  // namespace corella
