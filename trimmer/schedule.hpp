#pragma once

#include <cstdint>
#include <vector>

#include "kernels/sources.hpp"
#include "trimmer/plan.hpp"

namespace corella {

// One launch.
struct Step {
  Stage stage{};
  std::uint32_t groups = 0;
  kernels::StepArguments arguments{};
};

// Every launch of one graph, from the first seed to gather. `rounds` lies in the plan's range.
// The device's multiprocessors are shared out among `lanes`.
[[nodiscard]] std::vector<Step> schedule(const Plan& plan, unsigned rounds, unsigned lanes);

}  // namespace corella
