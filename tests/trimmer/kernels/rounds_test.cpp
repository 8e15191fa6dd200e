#include "tests/trimmer/kernels/kernel_alone.hpp"

namespace corella::test {
namespace {

class RoundKernel : public KernelAlone {};

INSTANTIATE_TEST_SUITE_P(On, RoundKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(RoundKernel, SeedPutsEveryEdgeInTheCellOfItsUNode) {
  const Plan plan = plan_for({12});
  const Keys keys = random_keys();
  Workbench bench{device(), plan, keys};
  bench.run(bench.step_of("seed"));
  EXPECT_EQ(bench.in_cells(transposed(grid_step_of(bench.step_of("seed")).out)),
            seeded_edges(keys, 12));
}

TEST_P(RoundKernel, SplitSortsCellsIntoFineBuckets) {
  const Plan plan = plan_for({12});
  const Edges edges = awkward_edges(12, 3000);
  Workbench bench{device(), plan};
  const auto on = grid_step_of(bench.step_of("split"));
  bench.fill_cells(on.in, edges);
  bench.run(bench.step_of("split"));
  EXPECT_EQ(bench.in_fine_buckets(on.out), edges);
  EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 1], edges.size());
}

TEST_P(RoundKernel, TrimKeepsTheEdgesWithAPartnerAndHashesThemInTheFirstRound) {
  const Plan plan = plan_for({12});
  const Keys keys = random_keys();
  const Edges edges = awkward_edges(12, 2000);
  const Edges left = survivors_of(edges, Family::cuckatoo);
  for (const unsigned round : {1U, 2U}) {
    Workbench bench{device(), plan, keys};
    const auto on = grid_step_of(bench.step_of("trim", round));
    bench.fill_fine_buckets(on.in, edges);
    bench.run(bench.step_of("trim", round));
    EXPECT_EQ(bench.in_cells(transposed(on.out)), round == 1 ? hashed(left, keys, 12) : left);
  }
}

TEST_P(RoundKernel, TailKeepsTheEdgesThatMeetAnotherAndFewMore) {
  for (const Plan& plan : {plan_for({11}), tiled_plan()}) {
    const Edges edges = awkward_edges(11, 400);
    Workbench bench{device(), plan};
    const auto on = grid_step_of(bench.step_of("tail"));
    bench.fill_cells(on.in, edges);
    bench.run(bench.step_of("tail"));
    const Edges exact = survivors_of(edges, plan.geometry.family);
    const Edges left = bench.in_cells(transposed(on.out));
    EXPECT_TRUE(std::ranges::includes(left, exact));
    EXPECT_LT(left.size(), exact.size() + (edges.size() / 8));
  }
}

Edges listed_by(const Workbench& bench) {
  Edges edges;
  for (const auto& [u, v] : bench.survivors().first(bench.counts()[kernels::kTallySurvivors]))
    edges.emplace(u, v);
  return edges;
}

TEST_P(RoundKernel, GatherListsTheCellsAndSignsThem) {
  const Plan plan = plan_for({12});
  const Edges edges = awkward_edges(12, 60);
  Workbench bench{device(), plan};
  bench.fill_cells(grid_step_of(bench.step_of("gather")).in, edges);
  bench.run(bench.step_of("gather"));
  EXPECT_EQ(listed_by(bench), edges);
  EXPECT_EQ(bench.counts()[kernels::kTallyGraphId], 1);
}

TEST_P(RoundKernel, PeelingLeavesWhatEndlessRoundsWould) {
  for (const Plan& plan : {peeling(plan_for({11}), 12, 512), peeling(tiled_plan(), 12, 512)}) {
    Edges edges = awkward_edges(11, 150);
    // A cycle in either family, with a path that hangs from it.
    edges.insert({{700, 900}, {701, 901}, {700, 900}, {701, 30}, {1500, 31}, {1501, 2000}});
    Workbench bench{device(), plan};
    const auto on = grid_step_of(bench.step_of("peel_link"));
    bench.run(bench.step_of("peel_clear"));
    const std::span pairs{&bench.at<std::uint32_t>(on.out.offset),
                          10 * std::size_t{on.out.capacity}};
    EXPECT_EQ(std::ranges::max(pairs), 0);

    bench.fill_cells(on.in, edges);
    bench.run(bench.step_of("peel_link"));
    bench.run(bench.step_of("peel_gather"));
    EXPECT_EQ(listed_by(bench), edges);

    for (int launch = 0; launch < 8; ++launch) bench.run(bench.step_of("peel"));
    bench.counts()[kernels::kTallySurvivors] = 0;
    bench.run(bench.step_of("peel_gather"));
    Edges left = edges;
    for (int round = 0; round < 40; ++round) left = survivors_of(left, plan.geometry.family);
    EXPECT_THAT(listed_by(bench), testing::AllOf(left, testing::Not(testing::IsEmpty())));
    EXPECT_EQ(bench.counts()[kernels::kTallyPeeled], edges.size() - left.size());
  }
}

}  // namespace
}  // namespace corella::test
