#pragma once

#include <memory>
#include <mutex>

#include "gpu/device.hpp"
#include "trimmer/planning/draft.hpp"

namespace corella {

// Runs the recovery kernel, on a stream of its own that goes ahead of trimming.
class Recovery {
 public:
  // Nodes that one launch looks for, and edges that it can report.
  static constexpr std::uint32_t kNodes = 256;
  static constexpr std::uint32_t kEdges = 2047;
  static constexpr std::uint64_t kMemoryBytes = sizeof(std::uint32_t) * (kNodes + 1 + kEdges);

  [[nodiscard]] static KernelRow row(const PlanRequest& request);

  Recovery(gpu::Device& device, const gpu::Kernel& kernel, const Geometry& geometry);

  [[nodiscard]] RecoveredEdges run(const Keys& keys, std::span<const std::uint32_t> u_nodes);

 private:
  const gpu::Kernel& kernel_;
  std::uint32_t groups_;
  std::mutex mutex_;
  std::unique_ptr<gpu::Buffer> wanted_;
  std::unique_ptr<gpu::Buffer> found_;
  std::unique_ptr<gpu::PinnedMemory> staging_;
  std::unique_ptr<gpu::Stream> stream_;
};

}  // namespace corella
