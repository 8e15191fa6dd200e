#pragma once

#include <memory>
#include <vector>

#include "gpu/device.hpp"
#include "trimmer/plan.hpp"

namespace corella {

// One for each row of a plan.
using Kernels = std::vector<std::unique_ptr<gpu::Kernel>>;

// Names a graph to its kernels, which give up once `abandoned` holds the number.
struct GraphId {
  std::uint32_t number;
  const gpu::Buffer& abandoned;
};

// The device memory of one graph, and the stream on which graph after graph goes through it.
class Workspace {
 public:
  Workspace(gpu::Device& device, const Plan& plan, const Kernels& kernels);

  void begin_graph();
  void launch(const Step& step, const Keys& keys, const GraphId& graph_id);

  [[nodiscard]] gpu::Stream& stream() { return *stream_; }
  [[nodiscard]] const gpu::Buffer& counts() const { return *counts_; }
  [[nodiscard]] const gpu::Buffer& survivors() const { return *survivors_; }

 private:
  const Plan& plan_;
  const Kernels& kernels_;
  std::vector<std::unique_ptr<gpu::Buffer>> arena_;
  std::unique_ptr<gpu::Buffer> counts_;
  std::unique_ptr<gpu::Buffer> survivors_;
  std::unique_ptr<gpu::Stream> stream_;  // last, so that it finishes before the buffers go
};

}  // namespace corella
