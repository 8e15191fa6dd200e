#pragma once

#include <optional>

#include "trimmer/planner.hpp"

namespace corella {

// Completes a plan that has its shapes as a wide one, if the device has the memory for that.
[[nodiscard]] std::optional<Plan> wide_plan(Plan plan, const DeviceLimits& limits,
                                            const Tuning& tuning);

}  // namespace corella
