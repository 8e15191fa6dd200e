#pragma once

#include "trimmer/planning/draft.hpp"

// The kernels that run a whole round with a filter of each line's nodes.
namespace corella {

[[nodiscard]] KernelRow sieve_row(const Brief& brief);
// With a bit for each node, for lines that are cut in `cuts`.
[[nodiscard]] KernelRow exact_sieve_row(const Brief& brief, std::uint32_t cuts);
[[nodiscard]] KernelRow tail_row(const Brief& brief);

}  // namespace corella
