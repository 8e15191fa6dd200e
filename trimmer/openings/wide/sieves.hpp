#pragma once

#include "trimmer/planning/draft.hpp"

namespace corella {

namespace kernels {
#include "kernels/openings/wide/arguments.h"
}

// With a bit for each node, for lines that are cut in `cuts`.
[[nodiscard]] KernelRow wide_sieve_row(const PlanRequest& request, std::uint32_t cuts);

// With a bit for as many names at the start of each fine bucket as shared memory allows.
[[nodiscard]] KernelRow named_sieve_row(const PlanRequest& request);

}  // namespace corella
