#include "trimmer/plan.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "support/text.hpp"
#include "trimmer/planning/cost.hpp"
#include "trimmer/rounds/recovery.hpp"

namespace corella {

std::vector<Step> Plan::steps(const Goal& goal, unsigned side_by_side) const {
  Schedule schedule{*this, goal, std::max(1U, multiprocessors / side_by_side)};
  const Cells cells = std::visit([&](const auto& any) { return any.schedule(schedule); }, opening);
  const kernels::Grid survivors{.capacity = survivor_room(goal.rounds)};
  later.schedule(schedule, cells, survivors);
  std::visit([&](const auto& any) { any.finish(schedule, survivors); }, opening);
  return std::move(schedule.steps);
}

double Plan::seconds_on(const DeviceLimits& device) const {
  return seconds_for(steps({rounds.count, Puzzle{}.proof_size}), *this, device);
}

std::uint32_t Plan::survivor_room(unsigned all_rounds) const {
  return std::min(most_edges_after(all_rounds), most_edges_after(rounds.count));
}

std::uint64_t Plan::memory_bytes() const {
  constexpr std::uint64_t kFlagBytes = 16;
  const std::uint64_t workspace = arena_bytes() + counts_bytes() + survivor_bytes() + kFlagBytes;
  return (workspaces * workspace) + Recovery::kMemoryBytes;
}

std::string Plan::description() const {
  const auto shared = std::ranges::max(kernels, {}, &KernelRow::shared_bytes).shared_bytes();
  return formatted("{}, {} shared; workspaces {}, {}{}", size_text(memory_bytes()),
                   size_text(shared), workspaces,
                   std::visit([](const auto& any) { return any.description(); }, opening),
                   later.description());
}

}  // namespace corella
