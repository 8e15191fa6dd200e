#pragma once

#include <optional>
#include <string>
#include <vector>

#include "trimmer/openings/tiled/rows.hpp"
#include "trimmer/planning/schedule.hpp"

namespace corella {

namespace kernels {
#include "kernels/openings/tiled/arguments.h"
}

// Cuckaroo's opening. One of its edges costs 64 hashes, so whole edges are made at once, and no
// round hashes again. Every line is cut so small that a bit for each node fits in shared memory,
// and each round sorts its survivors into the other side's cuts. Where memory is short, the first
// round takes a slice of the cuts at a time, and hashes the graph for each.
struct TiledOpening {
  static constexpr Family kFamily = Family::cuckaroo;

  using Choice = TiledChoice;

  struct Round {
    KernelId trim = 0;
    Buckets out;  // cuts; of the last round, cells or fine buckets

    bool operator==(const Round&) const = default;
  };

  [[nodiscard]] static std::vector<Choice> choices(const PlanRequest& request);
  [[nodiscard]] static TiledOpening plan(Draft& draft, const Choice& choice);
  [[nodiscard]] static bool follows(const Tuning& /*tuning*/) { return true; }

  [[nodiscard]] WholeEdges whole_edges() const;
  Cells schedule(Schedule& schedule) const;
  static void finish(Schedule& /*schedule*/, const kernels::Grid& /*survivors*/) {}
  [[nodiscard]] std::string description() const;
  bool operator==(const TiledOpening&) const = default;

  std::uint32_t cuts = 0;  // of all lines
  std::uint32_t slice_cuts = 0;
  KernelId seed = 0;
  Buckets seeded;
  std::vector<Round> rounds;
  std::optional<Buckets> later_cells;  // where the last round fills fine buckets
  std::uint64_t latecomers_offset = 0;
  std::uint32_t latecomers_bytes = 0;  // of each group
  std::uint32_t cached_edges = 0;
};

}  // namespace corella
