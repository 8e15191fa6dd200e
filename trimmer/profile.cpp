#include "trimmer/profile.hpp"

#include <algorithm>
#include <numeric>

#include "support/format.hpp"
#include "trimmer/survival.hpp"

namespace corella {
namespace {

constexpr unsigned kRoundsShownSingly = 4;

// Steps of one name are reported together.
std::string name_of(const Step& step, const Plan& plan, unsigned rounds) {
  const unsigned round = step.arguments.round;
  const auto exact = std::min(rounds, static_cast<unsigned>(plan.exact_rounds.size()));
  const unsigned single = std::max(kRoundsShownSingly, plan.lean_rounds + 1);
  const auto kernel = kernel_of(step.stage);
  if (step.stage == Stage::gather) return std::string{kernel};
  if (round <= single) return formatted("{} {}", kernel, round);
  return round <= exact ? formatted("{} {}-{}", kernel, single + 1, exact)
                        : formatted("{} {}-{}", kernel, std::max(single, exact) + 1, rounds);
}

// Adds a step's traffic, as its kernel's contract states it, from the counts that the graph left.
void add_work(StageProfile& stage, const Step& step, const Plan& plan,
              std::span<const std::uint32_t> counts) {
  const auto& arguments = step.arguments;
  // The step's share of a grid, taking lines as equally long.
  const auto edges_in = [&](const kernels::Grid& grid) {
    const auto table = counts.subspan(grid.counts, 2 * std::size_t{plan.geometry.cells()});
    return std::reduce(table.begin(), table.end(), std::uint64_t{0}) * arguments.lines /
           plan.geometry.lines();
  };
  const auto add = [&](std::uint64_t edges, std::uint64_t bytes, std::uint64_t hashes) {
    stage.edges += edges;
    stage.bytes += bytes;
    stage.hashes += hashes;
  };
  // The tail overwrites its counts, so it is credited with an exact trimmer's.
  const auto expected =
      static_cast<std::uint64_t>(expected_edges(plan.geometry.edge_bits, arguments.round - 1));
  switch (step.stage) {
    case Stage::seed:
    case Stage::seed_slice:
    case Stage::seed_alive: {
      const auto bitmap = step.stage == Stage::seed_alive ? plan.alive_bytes() : 0;
      return add(edges_in(arguments.out), (6 * edges_in(arguments.out)) + bitmap, expected);
    }
    case Stage::strike:
      return add(edges_in(arguments.in), (4 * edges_in(arguments.in)) + (2 * plan.alive_bytes()),
                 0);
    case Stage::tail:
      return add(expected, 12 * expected, 0);
    case Stage::gather:
      return add(counts[kernels::kTallySurvivors],
                 14 * std::uint64_t{counts[kernels::kTallySurvivors]}, 0);
    default: {
      const auto in = edges_in(arguments.in);
      const auto out = edges_in(arguments.out);
      return add(in, (6 * in) + ((step.stage == Stage::trim_lean ? 4 : 6) * out),
                 step.stage == Stage::trim_hash ? out : 0);
    }
  }
}

}  // namespace

std::vector<StageProfile> profile_graph(gpu::Device& device, Lane& lane, const Plan& plan,
                                        const Keys& keys, unsigned rounds, const Ticket& ticket) {
  const auto steps = schedule(plan, rounds);
  std::vector<std::string> names;
  std::ranges::transform(steps, std::back_inserter(names),
                         [&](const Step& step) { return name_of(step, plan, rounds); });
  const auto counts = device.pin(plan.counts_bytes());

  lane.begin_graph();
  auto previous = lane.stream().record();
  std::vector<std::unique_ptr<gpu::Event>> ends(steps.size());
  for (std::size_t i = 0; i < steps.size(); ++i) {
    lane.launch(steps[i], keys, ticket);
    if (i + 1 == steps.size() || names[i + 1] != names[i]) ends[i] = lane.stream().record();
  }
  lane.stream().download(lane.counts(), counts->bytes());
  lane.stream().record()->wait();

  std::vector<StageProfile> stages;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    auto stage = std::ranges::find(stages, names[i], &StageProfile::name);
    if (stage == stages.end()) stage = stages.insert(stage, {.name = names[i]});
    add_work(*stage, steps[i], plan, counts->as<std::uint32_t>());
    if (!ends[i]) continue;
    stage->milliseconds += ends[i]->milliseconds_since(*previous);
    previous = std::move(ends[i]);
  }
  return stages;
}

}  // namespace corella
