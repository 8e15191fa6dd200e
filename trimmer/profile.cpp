#include "trimmer/profile.hpp"

#include <algorithm>
#include <numeric>

#include "support/format.hpp"
#include "trimmer/survival.hpp"

namespace corella {
namespace {

constexpr unsigned kRoundsShownSingly = 4;

// Steps of one name are reported together: the first rounds singly, the rest stage by stage.
std::string name_of(const Step& step, std::span<const Step> steps, const Plan& plan) {
  const unsigned single = std::max(kRoundsShownSingly, plan.lean_rounds + 1);
  const auto kernel = kernel_of(step.stage);
  if (step.stage == Stage::gather) return std::string{kernel};
  if (peels(step.stage)) return "peel";
  const auto alike = [&](const Step& other) {
    return other.stage == step.stage && other.arguments.round > single;
  };
  if (!alike(step)) return formatted("{} {}", kernel, step.arguments.round);
  return formatted("{} {}-{}", kernel, std::ranges::find_if(steps, alike)->arguments.round,
                   std::ranges::find_if(steps.rbegin(), steps.rend(), alike)->arguments.round);
}

struct Work {
  std::uint64_t edges;
  std::uint64_t bytes;
  std::uint64_t hashes;
};

// What a graph left in the counts buffer.
struct Counts {
  // A step's share of a grid, taking lines as equally long.
  [[nodiscard]] std::uint64_t edges_in(const kernels::Grid& grid, std::uint32_t lines) const {
    const auto table = words.subspan(grid.counts, 2 * std::size_t{plan.geometry.cells()});
    return std::reduce(table.begin(), table.end(), std::uint64_t{0}) * lines /
           plan.geometry.lines();
  }

  [[nodiscard]] std::uint64_t kept_by(unsigned late_round) const {
    constexpr unsigned kLast = kernels::kTallyWords - kernels::kTallyKept - 1;
    if (late_round == 0) return edge_count(plan.geometry.edge_bits);
    if (late_round < kLast) return words[kernels::kTallyKept + late_round];
    return words[kernels::kTallyKept + kLast] / (rounds - kLast + 1);
  }

  std::span<const std::uint32_t> words;
  const Plan& plan;
  unsigned rounds;
};

// A step's traffic, as its kernel's contract states it.
Work work_of(const Step& step, const Counts& counts) {
  const Plan& plan = counts.plan;
  const unsigned round = step.arguments.round;
  const auto read = [&] { return counts.edges_in(step.arguments.in, step.arguments.lines); };
  const auto written = [&] { return counts.edges_in(step.arguments.out, step.arguments.lines); };
  switch (step.stage) {
    case Stage::seed:
    case Stage::seed_slice:
    case Stage::seed_alive: {
      const auto out = written();
      return {out, (6 * out) + (round > 1 ? plan.alive_bytes() : 0),
              static_cast<std::uint64_t>(expected_edges(plan.geometry.edge_bits, round - 1))};
    }
    case Stage::strike: {
      const auto in = read();
      return {in, (4 * in) + (2 * plan.alive_bytes()), 0};
    }
    case Stage::wide_seed:
      return {counts.kept_by(0), 6 * counts.kept_by(0), counts.kept_by(0)};
    case Stage::wide_hash:
      return {counts.kept_by(1), 12 * counts.kept_by(1), counts.kept_by(1)};
    case Stage::sieve_exact:
    case Stage::sieve:
    case Stage::tail: {
      const bool after_trim = !plan.wide && round == plan.last_exact_round() + 1;
      const auto in = after_trim ? read() : counts.kept_by(round - 1);
      return {in, ((step.stage == Stage::tail ? 6 : 10) * in) + (6 * counts.kept_by(round)), 0};
    }
    case Stage::peel_link: {
      // A sector in and out for each end to link it, and again to remove it.
      const std::uint64_t linked = counts.words[kernels::kTallyLinked];
      return {linked, (14 + (8 * 32)) * linked, 0};
    }
    case Stage::peel_clear:
      return {0, std::uint64_t{40} * step.arguments.out.capacity, 0};
    case Stage::peel:
    case Stage::peel_gather:
      return {0, std::uint64_t{8} * counts.words[kernels::kTallyLinked], 0};
    case Stage::gather: {
      const std::uint64_t survivors = counts.words[kernels::kTallySurvivors];
      return {survivors, 14 * survivors, 0};
    }
    default: {
      const auto in = read();
      const auto out = written();
      return {in, (6 * in) + ((step.stage == Stage::trim_lean ? 4 : 6) * out),
              step.stage == Stage::trim_hash ? out : 0};
    }
  }
}

}  // namespace

std::vector<StageProfile> profile_graph(gpu::Device& device, Lane& lane, const Plan& plan,
                                        const Keys& keys, unsigned rounds, const Ticket& ticket) {
  const auto steps = schedule(plan, rounds, 1);
  std::vector<std::string> names;
  std::ranges::transform(steps, std::back_inserter(names),
                         [&](const Step& step) { return name_of(step, steps, plan); });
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
    const Work work = work_of(steps[i], {counts->as<std::uint32_t>(), plan, rounds});
    stage->edges += work.edges;
    stage->bytes += work.bytes;
    stage->hashes += work.hashes;
    if (!ends[i]) continue;
    stage->milliseconds += ends[i]->milliseconds_since(*previous);
    previous = std::move(ends[i]);
  }
  return stages;
}

}  // namespace corella
