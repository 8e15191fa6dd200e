#pragma once

#include <cstdint>
#include <limits>
#include <memory>

#include "gpu/compiler.hpp"
#include "trimmer/planner.hpp"

namespace corella {

struct TrimmerOptions {
  unsigned edge_bits = 32;
  unsigned fixed_rounds = 0;  // 0: they adapt
  std::uint64_t memory_cap = std::numeric_limits<std::uint64_t>::max();
  std::uint64_t shared_memory_cap = std::numeric_limits<std::uint64_t>::max();
  Tuning tuning;
  gpu::CompileOptions compile;
};

// What a plan may use of a device that has `free_bytes`: that less a reserve, within the caps.
[[nodiscard]] DeviceLimits limits_of(const gpu::DeviceInfo& info, std::uint64_t free_bytes,
                                     const TrimmerOptions& options);

// The fastest trimmer that fits the device; a smaller one whenever an allocation fails.
[[nodiscard]] std::unique_ptr<Trimmer> open_trimmer(const std::shared_ptr<gpu::Device>& device,
                                                    const TrimmerOptions& options);

// The same for any listed device, the CPU too.
[[nodiscard]] std::unique_ptr<Trimmer> open_trimmer(const gpu::DeviceInfo& info,
                                                    const TrimmerOptions& options);

}  // namespace corella
