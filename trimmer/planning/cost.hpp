#pragma once

#include <functional>
#include <span>

#include "trimmer/planning/schedule.hpp"

namespace corella {

// How many edges enter a round: as expected, or as counted in one graph.
using EdgeCounts = std::function<double(unsigned round)>;

// From the traffic in its kernel's row.
[[nodiscard]] Cost cost_of(const Step& step, const PlanCore& plan, const EdgeCounts& entering);

// A model: a launch takes the longer of its integer work and its memory traffic.
[[nodiscard]] double seconds_for(std::span<const Step> steps, const PlanCore& plan,
                                 const DeviceLimits& device);

}  // namespace corella
