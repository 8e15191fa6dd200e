#include "trimmer/profile.hpp"

#include <algorithm>
#include <cmath>

#include "support/format.hpp"
#include "trimmer/planning/cost.hpp"

namespace corella {
namespace {

constexpr unsigned kRoundsShownSingly = 4;

// Steps of one name are reported together: the first rounds singly, later ones kernel by
// kernel, and all that the screen usually spares as one.
std::string name_of(const Step& step, std::span<const Step> steps, const Plan& plan) {
  if (step.likelihood < 1) return "the rest";
  const unsigned single = std::max({kRoundsShownSingly, plan.later.first_round - 1,
                                    plan.later.screen ? plan.later.screen->round : 0});
  const auto stage = plan.kernels[step.kernel].stage;
  if (step.round == steps.back().round) return std::string{stage};
  if (step.round <= single) return formatted("{} {}", stage, step.round);
  const auto alike = [&](const Step& other) {
    return other.kernel == step.kernel && other.round > single;
  };
  return formatted("{} {}-{}", stage, std::ranges::find_if(steps, alike)->round,
                   std::ranges::find_if(steps.rbegin(), steps.rend(), alike)->round);
}

EdgeCounts counts_in(std::span<const std::uint32_t> tally, const Plan& plan, unsigned last_round) {
  return [=, edges = edge_count(plan.geometry.edge_bits)](unsigned round) -> double {
    constexpr unsigned kPooled = kernels::kTallyWords - kernels::kTallyEntering - 1;
    if (round == 1) return static_cast<double>(edges);  // which a word cannot hold
    if (round < kPooled) return tally[kernels::kTallyEntering + round];
    return tally.back() / (1.0 + std::max(last_round, kPooled) - kPooled);
  };
}

void add_work(StageProfile& stage, const Step& step, const Plan& plan, const EdgeCounts& entering) {
  const auto whole = [](double amount) { return static_cast<std::uint64_t>(std::llround(amount)); };
  const Traffic& traffic = plan.kernels[step.kernel].traffic;
  if (traffic.taken != Cost{}) {
    stage.edges += whole(step.share * entering(step.round));
  } else if (traffic.kept != Cost{}) {
    stage.edges += whole(step.share * entering(step.round + 1));
  }
  const Cost cost = cost_of(step, plan, entering);
  stage.bytes += whole(cost.bytes);
  stage.hashes += whole(cost.hashes);
}

}  // namespace

std::vector<StageProfile> profile_graph(gpu::Device& device, Workspace& workspace, const Plan& plan,
                                        const Keys& keys, const Goal& goal,
                                        const GraphId& graph_id) {
  const auto steps = plan.steps(goal);
  std::vector<std::string> names;
  std::ranges::transform(steps, std::back_inserter(names),
                         [&](const Step& step) { return name_of(step, steps, plan); });
  const auto tally = device.pin(sizeof(std::uint32_t) * kernels::kTallyWords);

  workspace.begin_graph();
  auto previous = workspace.stream().record();
  std::vector<std::unique_ptr<gpu::Event>> ends(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    workspace.launch(steps[i], keys, graph_id);
    if (i + 1 == steps.size() || names[i + 1] != names[i]) ends[i] = workspace.stream().record();
  }
  workspace.stream().download(workspace.counts(), tally->bytes());
  workspace.stream().record()->wait();

  const EdgeCounts entering = counts_in(tally->as<std::uint32_t>(), plan, steps.back().round);
  const bool suspected = tally->as<std::uint32_t>()[kernels::kTallySuspicions] > 0;
  std::vector<StageProfile> stages;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const Step& step = steps[i];
    auto stage = std::ranges::find(stages, names[i], &StageProfile::name);
    if (stage == stages.end()) stage = stages.insert(stage, {.name = names[i]});
    if (step.likelihood == 1 || suspected) add_work(*stage, step, plan, entering);
    if (!ends[i]) continue;
    stage->milliseconds += ends[i]->milliseconds_since(*previous);
    previous = std::move(ends[i]);
  }
  return stages;
}

}  // namespace corella
