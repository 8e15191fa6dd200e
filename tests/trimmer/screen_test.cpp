#include <algorithm>

#include "cyclefinder/finder.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"

namespace corella::test {
namespace {

class Screening : public OnGpu {
 protected:
  struct Outcomes {
    int with_cycle = 0;
    int without = 0;
    int kept_in_vain = 0;
  };

  // Against the cycles that the reference trimmer leaves.
  Outcomes screen(const Plan& plan, int graphs, const std::vector<unsigned>& lengths) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    Outcomes outcomes;
    for (int graph = 0; graph < graphs; ++graph) {
      const Keys keys = random_keys();
      const auto edges = sorted_survivors(*reference, keys, plan.rounds.count);
      for (const unsigned length : lengths) {
        const auto left = must(trimmer->trim(keys, {plan.rounds.count, length}, {}));
        const std::size_t cycles = find_cycles(edges, plan.geometry.family, length).cycles.size();
        EXPECT_EQ(left.dropped, 0);
        EXPECT_EQ(find_cycles(left.edges, plan.geometry.family, length).cycles.size(), cycles)
            << graph << ", " << length;
        ++(cycles > 0 ? outcomes.with_cycle : outcomes.without);
        if (cycles == 0 && !left.edges.empty()) ++outcomes.kept_in_vain;
      }
    }
    return outcomes;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Screening, gpu_back_ends(), OnDevice::kind_of);

TEST_P(Screening, KeepsEveryGraphWithACycleAndFewOthers) {
  for (const Plan& plan : {screened_plan({14}), screened_plan({14}, {.wide = 1}),
                           screened_plan(Puzzle::cuckaroo(14), {}, true)}) {
    const auto outcomes = screen(plan, 60, {2, 4, 6, 10, 16, 24, 42});
    EXPECT_GT(outcomes.with_cycle, 40);
    EXPECT_LT(outcomes.kept_in_vain, outcomes.without / 20);
  }
}

TEST_P(Screening, CountsTheShorterCyclesOfEachGraphThatItDismisses) {
  for (const Plan& plan : {screened_plan({14}), screened_plan(Puzzle::cuckaroo(14), {}, true)}) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    ShortCycles met;
    double cycles = 0;
    for (int graph = 0; graph < 100; ++graph) {
      const Keys keys = random_keys();
      const auto [found, expected] = must(trimmer->trim(keys, {24, 42}, {})).short_cycles;
      met = {met.found + found, met.expected + expected};
      const auto edges = sorted_survivors(*reference, keys, 24);
      for (unsigned length = 2; length < 42 && expected > 0; length += 2)
        cycles +=
            static_cast<double>(find_cycles(edges, plan.geometry.family, length).cycles.size());
    }
    // It also closes the rare walk that passes a junction twice.
    EXPECT_THAT(static_cast<double>(met.found),
                testing::AllOf(testing::Ge(cycles), testing::Le(1.05 * cycles)));
    EXPECT_NEAR(met.expected, cycles, 45);
    EXPECT_GT(met.expected, 150);
  }
}

TEST_P(Screening, IsLeftOutForACycleTooLongToMeasure) {
  const Plan plan = screened_plan();
  const std::size_t unscreened = plan.steps({24}).size();
  EXPECT_GT(plan.steps({24, 254}).size(), unscreened);
  EXPECT_EQ(plan.steps({24, 256}).size(), unscreened);
}

TEST_P(Screening, TinyGraphIsKeptOnlyForTheLengthsOfItsCycles) {
  for (const Puzzle& puzzle : {Puzzle{11}, Puzzle::cuckaroo(11)}) {
    const auto outcomes = screen(screened_plan(puzzle), 2, {2, 4, 42});
    EXPECT_GT(outcomes.with_cycle, 0);
    EXPECT_GT(outcomes.without, 0);
    EXPECT_EQ(outcomes.kept_in_vain, 0);
  }
}

}  // namespace
}  // namespace corella::test
