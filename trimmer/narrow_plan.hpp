#pragma once

#include "trimmer/planner.hpp"

namespace corella {

// Completes a plan that has its shapes, with the cheapest lean rounds and slices that fit.
// Fails with Fault::out_of_memory, saying what the smallest plan needs.
[[nodiscard]] Plan narrow_plan(Plan shaped, const DeviceLimits& limits, const Tuning& tuning);

}  // namespace corella
