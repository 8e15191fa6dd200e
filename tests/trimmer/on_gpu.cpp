#include "tests/trimmer/on_gpu.hpp"

#include <algorithm>

#include "gpu/catalogue.hpp"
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
  const Brief brief{
      plan.kernels[plan.later.tail].geometry, plan.rounds, {.group = {32 * kKiB, 256}}};
  Draft draft{plan, brief};
  plan.later.peeling = Peeling::after(draft, after_rounds, edges);
  static_cast<Groundwork&>(plan) = draft;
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
  return must(best_with<SlicedOpening>(plans_for(puzzle, {}, 1, tuning)));
}

Plan OnGpu::squeezed_plan(unsigned edge_bits,
                          const std::function<bool(const SlicedOpening&)>& wanted) const {
  for (std::uint64_t memory = 16 * edge_count(edge_bits);; memory -= memory / 16) {
    const auto plans =
        plans_for({edge_bits}, [&](auto& limits) { limits.memory_bytes = memory; }, 8);
    if (const auto plan = best_with(plans, wanted)) return *plan;
  }
}

Plan OnGpu::lean_plan() const {
  return squeezed_plan(14, [](const SlicedOpening& any) {
    return any.rounds.size() > 1 && any.rounds[0].slices.size() > 1;
  });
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

Plan OnGpu::screened_plan(const Puzzle& puzzle, const Tuning& tuning, bool ends_split) const {
  for (const Plan& plan : plans_for(puzzle, {}, 0, tuning)) {
    if (plan.later.screen && plan.choice.ends_split == ends_split &&
        std::holds_alternative<WideOpening>(plan.opening) == (tuning.wide != 0))
      return plan;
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
  for (Plan plan : {plan_for({11}), wide_plan(), lean_plan(), posted_plan(), screened_plan(),
                    peeling(plan_for({11}), 12, 512), screened_plan(Puzzle::cuckaroo(14), {}, true),
                    peeling(tiled_plan(), 12, 512)}) {
    plan.rounds.usual = plan.rounds.most = 32;
    all.emplace_back(plan.geometry.puzzle(), trimmer_for(plan));
  }
  return all;
}

}  // namespace corella::test
