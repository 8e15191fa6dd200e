#include "tests/trimmer/on_gpu.hpp"

#include <algorithm>

#include "gpu/catalogue.hpp"
#include "support/overloaded.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella::test {

std::vector<Edge> sorted_survivors(Trimmer& trimmer, const Keys& keys, unsigned rounds) {
  auto survivors = must(trimmer.trim(keys, {rounds}, {}));
  EXPECT_EQ(survivors.dropped, 0);
  std::ranges::sort(survivors.edges);
  return survivors.edges;
}

Plan peeling(Plan plan, unsigned after_rounds, std::uint32_t edges) {
  const PlanRequest request{
      plan.kernels[plan.later.tail].geometry, plan.rounds, {.group = {32 * kKiB, 256}}};
  Draft draft{plan, request};
  plan.later.peeling = Peeling::after(draft, after_rounds, edges);
  static_cast<PlanCore&>(plan) = draft;
  return plan;
}

std::vector<Plan> OnGpu::plans_for(const Puzzle& puzzle,
                                   const std::function<void(DeviceLimits&)>& restrict,
                                   unsigned fewest_rounds, const Tuning& tuning) const {
  auto limits = limits_of(device(), device().memory_bytes, options_for(puzzle));
  limits.multiprocessors = 8;
  if (restrict) restrict(limits);
  return all_plans(puzzle, limits, tuning, fewest_rounds);
}

Plan OnGpu::plan_for(const Puzzle& puzzle, const Tuning& tuning) const {
  return must(best_with<SeededOpening>(plans_for(puzzle, {}, 1, tuning)));
}

Plan OnGpu::sliced_plan(unsigned edge_bits) const {
  for (std::uint64_t memory = 16 * edge_count(edge_bits);; memory -= memory / 32) {
    const auto plan = best_with<PostedOpening>(
        plans_for(
            {edge_bits}, [&](auto& limits) { limits.memory_bytes = memory; }, 8),
        [](const auto& any) { return !any.rounds.empty() && any.rounds[0].slices.size() >= 2; });
    if (plan) return *plan;
  }
}

Plan OnGpu::wide_plan(unsigned edge_bits, Tuning tuning, std::uint32_t cuts) const {
  tuning.wide = 1;
  return must(best_with<WideOpening>(plans_for({edge_bits}, {}, 8, tuning), [&](const auto& any) {
    return any.rounds == 8 && any.cuts == cuts;
  }));
}

Plan OnGpu::posted_plan(unsigned edge_bits, const Tuning& tuning,
                        const std::function<void(DeviceLimits&)>& restrict) const {
  return must(
      best_with<PostedOpening>(plans_for({edge_bits}, restrict, tuning.lean_rounds + 1, tuning)));
}

Plan OnGpu::tiled_plan(unsigned edge_bits, unsigned rounds, std::uint32_t slices,
                       const Tuning& tuning,
                       const std::function<void(DeviceLimits&)>& restrict) const {
  return must(best_with<TiledOpening>(
      plans_for(Puzzle::cuckaroo(edge_bits), restrict, rounds, tuning), [&](const auto& any) {
        return any.rounds.size() == rounds && !any.later_cells &&
               divide_up(any.cuts, any.slice_cuts) == slices;
      }));
}

Plan OnGpu::splitting_plan(unsigned edge_bits, unsigned fewest_rounds) const {
  return must(best_with<TiledOpening>(plans_for(Puzzle::cuckaroo(edge_bits), {}, fewest_rounds),
                                      [](const auto& any) { return any.later_cells.has_value(); }));
}

Plan OnGpu::screened_plan(const Puzzle& puzzle, const Tuning& tuning, bool ends_split) const {
  const auto is_wanted = Overloaded{
      [&](const SeededOpening&) { return tuning.wide == 0 && tuning.lean_rounds == 0; },
      [&](const PostedOpening&) { return tuning.lean_rounds > 0; },
      [](const WideOpening&) { return true; },
      [&](const TiledOpening& tiled) { return tiled.later_cells.has_value() == ends_split; }};
  for (const Plan& plan : plans_for(puzzle, {}, 0, tuning)) {
    if (plan.later.screen && std::visit(is_wanted, plan.opening)) return plan;
  }
  throw std::logic_error{"no plan has a screen"};
}

std::unique_ptr<Trimmer> OnGpu::trimmer_for(const Plan& plan) const {
  return make_gpu_trimmer(gpu::open_device(device()), plan, options_for({}).compile);
}

std::vector<std::pair<Puzzle, std::unique_ptr<Trimmer>>> OnEveryTrimmer::trimmers() const {
  std::vector<std::pair<Puzzle, std::unique_ptr<Trimmer>>> all;
  if (GetParam() == "cpu") {
    for (const Puzzle& puzzle :
         {Puzzle{11}, Puzzle{14}, Puzzle::cuckaroo(11), Puzzle::cuckaroo(14)})
      all.emplace_back(puzzle, make_cpu_trimmer(puzzle));
    return all;
  }
  for (Plan plan : {plan_for({11}), wide_plan(), sliced_plan(), posted_plan(), screened_plan(),
                    peeling(plan_for({11}), 12, 512), screened_plan(Puzzle::cuckaroo(14), {}, true),
                    peeling(tiled_plan(), 12, 512)}) {
    plan.rounds.count = 32;
    all.emplace_back(plan.geometry.puzzle(), trimmer_for(plan));
  }
  return all;
}

}  // namespace corella::test
