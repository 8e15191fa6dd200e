#pragma once

#include <vector>

#include "trimmer/plan.hpp"

namespace corella {

// Every plan that the openings offer within the limits, the best first: the one that the tuning
// asks for, or else the one that costs this device the least time. `fixed_rounds` of 0 gives the
// usual number of rounds. Fails with Fault::out_of_memory, saying what the smallest plan needs.
[[nodiscard]] std::vector<Plan> all_plans(const Puzzle& puzzle, const DeviceLimits& limits,
                                          const Tuning& tuning, unsigned fixed_rounds = 0);

[[nodiscard]] inline Plan make_plan(const Puzzle& puzzle, const DeviceLimits& limits,
                                    const Tuning& tuning, unsigned fixed_rounds = 0) {
  return std::move(all_plans(puzzle, limits, tuning, fixed_rounds).front());
}

}  // namespace corella
