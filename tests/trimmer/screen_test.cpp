#include <algorithm>

#include "cyclefinder/finder.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"

namespace corella::test {
namespace {

class Screening : public OnGpu {
 protected:
  struct Verdicts {
    int with_cycle = 0;
    int without = 0;
    int kept_in_vain = 0;
  };

  // Against the cycles that the reference trimmer leaves.
  Verdicts screen(const Plan& plan, int graphs, const std::vector<unsigned>& lengths) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    Verdicts verdicts;
    for (int graph = 0; graph < graphs; ++graph) {
      const Keys keys = random_keys();
      const auto edges = sorted_survivors(*reference, keys, plan.rounds.usual);
      for (const unsigned length : lengths) {
        const auto left = must(trimmer->trim(keys, {plan.rounds.usual, length}, {}));
        const std::size_t cycles = find_cycles(edges, plan.geometry.family, length).cycles.size();
        EXPECT_EQ(left.dropped, 0);
        EXPECT_EQ(find_cycles(left.edges, plan.geometry.family, length).cycles.size(), cycles)
            << graph << ", " << length;
        ++(cycles > 0 ? verdicts.with_cycle : verdicts.without);
        if (cycles == 0 && !left.edges.empty()) ++verdicts.kept_in_vain;
      }
    }
    return verdicts;
  }
};
INSTANTIATE_TEST_SUITE_P(On, Screening, gpu_back_ends(), OnDevice::kind_of);

TEST_P(Screening, KeepsEveryGraphWithACycleAndFewOthers) {
  for (const Plan& plan : {screened_plan({14}), screened_plan({14}, {.wide = 1}),
                           screened_plan(Puzzle::cuckaroo(14), {}, true)}) {
    const auto verdicts = screen(plan, 60, {2, 4, 6, 10, 16, 24, 42});
    EXPECT_GT(verdicts.with_cycle, 40);
    EXPECT_LT(verdicts.kept_in_vain, verdicts.without / 20);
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
    const auto verdicts = screen(screened_plan(puzzle), 2, {2, 4, 42});
    EXPECT_GT(verdicts.with_cycle, 0);
    EXPECT_GT(verdicts.without, 0);
    EXPECT_EQ(verdicts.kept_in_vain, 0);
  }
}

}  // namespace
}  // namespace corella::test
