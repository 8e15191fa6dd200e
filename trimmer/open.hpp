#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "config/device_settings.hpp"
#include "gpu/compiler.hpp"
#include "trimmer/planner.hpp"
#include "trimmer/tuning/tuning_file.hpp"

namespace corella {

struct TrimmerOptions {
  Puzzle puzzle;
  unsigned fixed_rounds = 0;  // 0: as the plan has it
  std::uint64_t memory_cap = kUncapped;
  std::uint64_t shared_memory_cap = kUncapped;
  std::optional<std::uint64_t> kept_free;  // of the free memory; none: as the card needs
  std::string imitated;                    // an architecture, for gpu::imitating; empty: none
  std::filesystem::path tuning_folder;     // empty: no stored tunings
  std::string tuning;                      // assignments that override all else
  gpu::CompileOptions compile;

  [[nodiscard]] Workload workload() const {
    return {puzzle.with_usual_proof(), memory_cap, shared_memory_cap};
  }
};

// With the user's own folders for tunings and kernels. Throws a usage Error.
[[nodiscard]] TrimmerOptions options_of(const DeviceSettings& device, const Puzzle& puzzle);

// The stored tuning or the device's default, with the options' assignments.
[[nodiscard]] Tuning tuning_for(const gpu::DeviceInfo& info, const TrimmerOptions& options);

// What a plan may use of a device that has `free_bytes`: that less a reserve, within the caps.
[[nodiscard]] DeviceLimits limits_of(const gpu::DeviceInfo& info, std::uint64_t free_bytes,
                                     const TrimmerOptions& options);

// The fastest plan within `limits` whose kernels the device can have. Throws Error.
[[nodiscard]] Plan plan_for(const gpu::Device& device, const DeviceLimits& limits,
                            const TrimmerOptions& options);

// Opens the plan that `best_plan` makes within `limits`, and lowers those whenever an allocation
// fails.
[[nodiscard]] std::unique_ptr<Trimmer> open_fitting(const std::shared_ptr<gpu::Device>& device,
                                                    DeviceLimits& limits,
                                                    const std::function<Plan()>& best_plan,
                                                    const gpu::CompileOptions& options);

// The fastest trimmer that fits the device; a smaller one whenever an allocation fails.
[[nodiscard]] std::unique_ptr<Trimmer> open_trimmer(const std::shared_ptr<gpu::Device>& device,
                                                    const TrimmerOptions& options);

// The same for any listed device, the CPU too.
[[nodiscard]] std::unique_ptr<Trimmer> open_trimmer(const gpu::DeviceInfo& info,
                                                    const TrimmerOptions& options);

}  // namespace corella
