#pragma once

#include "trimmer/planning/draft.hpp"

namespace corella {

// For a kernel that runs a whole round on a line: gives its row a filter of `bytes`, or of what its
// other shared memory leaves.
[[nodiscard]] KernelRow with_filter(KernelRow row, std::uint32_t bytes, const PlanRequest& request);

}  // namespace corella
