#include <algorithm>

#include "cyclefinder/finder.hpp"
#include "tests/property.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"

namespace corella::test {
namespace {

class TrimmingProperty : public OnEveryTrimmer {};
INSTANTIATE_TEST_SUITE_P(On, TrimmingProperty, all_back_ends(), OnDevice::kind_of);

TEST_P(TrimmingProperty, NoEdgeOfACycleIsEverRemoved) {
  const auto all = trimmers();
  std::size_t cycles_seen = 0;
  for_all([&](const Keys& keys) {
    const auto& [puzzle, trimmer] = all[any_below(all.size())];
    const auto left = sorted_survivors(*trimmer, keys, trimmer->rounds() + any_below(100U));
    const auto graph = sorted_survivors(*make_cpu_trimmer(puzzle), keys, 0);
    for (const unsigned length : {2U, 4U, 6U, 8U, 42U, 10 + (2 * any_below(16U))}) {
      for (const Cycle& cycle : find_cycles(graph, puzzle.family, length).cycles) {
        RC_ASSERT(std::ranges::all_of(
            cycle, [&](const Edge& edge) { return std::ranges::binary_search(left, edge); }));
        ++cycles_seen;
      }
    }
  });
  EXPECT_GT(cycles_seen, 50);
}

class ScreenProperty : public OnGpu {};
INSTANTIATE_TEST_SUITE_P(On, ScreenProperty, gpu_back_ends(), OnDevice::kind_of);

TEST_P(ScreenProperty, NeverDismissesAGraphWithACycleOfTheWantedLength) {
  std::vector<std::pair<Puzzle, std::unique_ptr<Trimmer>>> all;
  for (const Plan& plan :
       {screened_plan({11}), screened_plan({14}), screened_plan({14}, {.wide = 1}),
        screened_plan(Puzzle::cuckaroo(11)), screened_plan(Puzzle::cuckaroo(14), {}, true)})
    all.emplace_back(plan.geometry.puzzle(), trimmer_for(plan));
  std::size_t kept = 0;
  std::size_t dismissed = 0;
  for_all([&](const Keys& keys) {
    const auto& [puzzle, trimmer] = all[any_below(all.size())];
    const unsigned rounds = trimmer->rounds();
    const auto graph = sorted_survivors(*make_cpu_trimmer(puzzle), keys, rounds);
    const unsigned any_length = 2 + (2 * any_below(Screen::kLongestCycle / 2));
    for (unsigned length = 2; length <= Screen::kLongestCycle; length += 2) {
      const std::size_t cycles = find_cycles(graph, puzzle.family, length).cycles.size();
      if (cycles == 0 && length != any_length) continue;
      const auto left = must(trimmer->trim(keys, {rounds, length}, {})).edges;
      RC_ASSERT(find_cycles(left, puzzle.family, length).cycles.size() == cycles);
      kept += cycles > 0 ? 1 : 0;
      dismissed += left.empty() && !graph.empty() ? 1 : 0;
    }
  });
  EXPECT_GT(kept, 50);
  EXPECT_GT(dismissed, 50);  // so the screen did run
}

}  // namespace
}  // namespace corella::test
