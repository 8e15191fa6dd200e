#pragma once

#include <memory>
#include <mutex>

#include "gpu/device.hpp"
#include "trimmer/plan.hpp"

namespace corella {

// Runs the recovery kernel, on a stream of its own that goes ahead of trimming.
class Recovery {
 public:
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
