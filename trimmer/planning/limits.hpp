#pragma once

#include <cstdint>

namespace corella {

struct GroupLimits {
  std::uint32_t shared_bytes = 0;
  std::uint32_t threads = 0;
};

// All that the planner knows of a device.
struct DeviceLimits {
  std::uint64_t memory_bytes = 0;  // all that the plan may allocate
  std::uint64_t max_allocation_bytes = 0;
  GroupLimits group;
  std::uint32_t multiprocessors = 1;
  // Where the driver does not say, these are those of a mid-range consumer card.
  double cycles_per_second = 2e9;
  double bytes_per_cycle = 4;              // of device memory, for each multiprocessor
  std::uint32_t cache_bytes = 384 * 1024;  // of the L2 cache, likewise
};

}  // namespace corella
