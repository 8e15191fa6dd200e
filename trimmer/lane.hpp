#pragma once

#include <array>
#include <memory>
#include <vector>

#include "gpu/device.hpp"
#include "trimmer/schedule.hpp"

namespace corella {

using StageKernels = std::array<std::unique_ptr<gpu::Kernel>, kStages>;

// Names a graph to its kernels, which give up once `abandoned` holds the number.
struct Ticket {
  std::uint32_t number;
  const gpu::Buffer& abandoned;
};

// The device memory of one graph, and the stream on which graph after graph goes through it.
class Lane {
 public:
  Lane(gpu::Device& device, const Plan& plan, const StageKernels& kernels);

  void begin_graph();
  void launch(const Step& step, const Keys& keys, const Ticket& ticket);

  [[nodiscard]] gpu::Stream& stream() { return *stream_; }
  [[nodiscard]] const gpu::Buffer& counts() const { return *counts_; }
  [[nodiscard]] const gpu::Buffer& survivors() const { return *survivors_; }

 private:
  const Plan& plan_;
  const StageKernels& kernels_;
  std::vector<std::unique_ptr<gpu::Buffer>> arena_;
  std::unique_ptr<gpu::Buffer> counts_;
  std::unique_ptr<gpu::Buffer> survivors_;
  std::unique_ptr<gpu::Stream> stream_;  // last, so that it finishes before the buffers go
};

}  // namespace corella
