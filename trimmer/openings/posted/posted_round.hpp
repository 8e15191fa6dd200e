#pragma once

#include <vector>

#include "trimmer/openings/posted/tile_shape.hpp"
#include "trimmer/planning/schedule.hpp"

namespace corella {

namespace kernels {
#include "kernels/openings/posted/arguments.h"
}

// A round that moves no edges: it sends each edge's node to be judged, and gets one bit back.
struct PostedRound {
  // The draft's lean rounds, each in as few slices as fit. The last one fills `live_edges`.
  [[nodiscard]] static std::vector<PostedRound> plan_all(Draft& draft, const TileShape& tile,
                                                         const Region& live_edges);

  void schedule(Schedule& schedule) const;
  bool operator==(const PostedRound&) const = default;

  unsigned round = 0;
  std::uint32_t slices = 0;
  std::uint32_t routes = 0;
  std::uint32_t rows = 0;        // of a route
  std::uint32_t tiles = 0;       // that a route has room for
  std::uint32_t busy_tiles = 0;  // a word of the counts buffer for each slice
  KernelId label = 0;
  KernelId post = 0;
  KernelId judge = 0;
  KernelId collect = 0;
  KernelId deposit = 0;
  Region live_before;  // none in round 1
  Region labels;
  Region envelopes;
  Region receipts;
  Region replies;
  Region verdicts;
  Region live_after;
};

}  // namespace corella
