#pragma once

#include <cstdint>

#include "trimmer/plan.hpp"

namespace corella {

struct DeviceLimits {
  std::uint64_t memory_bytes = 0;  // all that the plan may allocate
  std::uint64_t max_allocation_bytes = 0;
  GroupLimits group;
  std::uint32_t multiprocessors = 1;
};

// The fastest plan within the limits. `fixed_rounds` of 0 lets the number of rounds adapt.
// Fails with Fault::out_of_memory, saying what the smallest plan needs.
[[nodiscard]] Plan make_plan(unsigned edge_bits, const DeviceLimits& limits, const Tuning& tuning,
                             unsigned fixed_rounds = 0);

}  // namespace corella
