#include "trimmer/workspace.hpp"

namespace corella {

Workspace::Workspace(gpu::Device& device, const Plan& plan, const Kernels& kernels)
    : plan_{plan},
      kernels_{kernels},
      counts_{device.allocate("bucket counts", plan.counts_bytes())},
      survivors_{device.allocate("surviving edges", plan.survivor_bytes())},
      stream_{device.open_stream(gpu::Priority::normal)} {
  for (unsigned part = 0; part < plan.arena.parts(); ++part) {
    arena_.push_back(device.allocate("edge buckets", plan.arena.part_bytes()));
  }
}

void Workspace::begin_graph() { stream_->fill(*counts_, plan_.counts_bytes(), 0); }

void Workspace::launch(const Step& step, const Keys& keys, const GraphId& graph_id) {
  // In the order of STEP_PARAMETERS in kernels/common/step.cl.
  std::vector<gpu::Argument> arguments{
      counts_->as_argument(),         survivors_->as_argument(), graph_id.abandoned.as_argument(),
      gpu::by_value(graph_id.number), gpu::by_value(keys),       step.arguments};
  for (const auto& part : arena_) arguments.push_back(part->as_argument());
  stream_->launch(*kernels_.at(step.kernel), step.groups, arguments);
}

}  // namespace corella
