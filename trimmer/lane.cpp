#include "trimmer/lane.hpp"

namespace corella {

Lane::Lane(gpu::Device& device, const Plan& plan, const StageKernels& kernels)
    : plan_{plan},
      kernels_{kernels},
      counts_{device.allocate("bucket counts", plan.counts_bytes())},
      survivors_{device.allocate("surviving edges", plan.survivor_bytes())},
      stream_{device.open_stream(gpu::Priority::normal)} {
  for (unsigned part = 0; part < plan.arena_parts; ++part) {
    arena_.push_back(device.allocate("edge buckets", plan.part_bytes()));
  }
}

void Lane::begin_graph() {
  stream_->fill(*counts_, 0, plan_.counts_bytes(), 0);
  if (plan_.lean_rounds == 0) return;
  for (const auto& part : arena_) {
    stream_->fill(*part, plan_.alive_offset() / arena_.size(), plan_.alive_bytes() / arena_.size(),
                  ~0U);
  }
}

void Lane::launch(const Step& step, const Keys& keys, const Ticket& ticket) {
  const auto part = [&](std::size_t index) { return arena_[index % arena_.size()]->as_argument(); };
  // In the order of STEP_PARAMETERS in kernels/buckets.cl.
  stream_->launch(
      *kernels_.at(index_of(step.stage)), step.groups,
      {part(0), part(1), part(2), part(3), counts_->as_argument(), survivors_->as_argument(),
       ticket.abandoned.as_argument(), gpu::by_value(ticket.number), gpu::by_value(keys),
       gpu::by_value(step.arguments)});
}

}  // namespace corella
