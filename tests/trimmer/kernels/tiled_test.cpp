#include "tests/trimmer/kernels/kernel_alone.hpp"

namespace corella::test {
namespace {

constexpr unsigned kTiledBits = 13;  // so that a half holds the whole far node

class TiledKernel : public KernelAlone {
 protected:
  static Edges edges_in_cuts(Workbench& bench, const kernels::Grid& grid, std::uint32_t first,
                             std::uint32_t count, std::uint32_t cuts) {
    Edges edges;
    for (std::uint32_t cut = first; cut < first + count; ++cut) {
      for (const auto& [word, half] : bench.entries(grid, 0, cut)) {
        EXPECT_EQ(word % (1 << 19) * cuts >> kTiledBits, cut);
        EXPECT_EQ(word >> 19, half);
        edges.emplace(word % (1 << 19), half);
      }
    }
    return edges;
  }

  // Takes the edges through the first round of a plan, and returns its step.
  static kernels::TiledStep trim(Workbench& bench, const Plan& plan, const Edges& edges) {
    const Step step = plan.steps({plan.rounds.count}).at(1);
    const auto on = arguments_of<kernels::TiledStep>(step);
    // In the order of their far nodes, so that those of one near node lie in different tiles.
    Edges by_far;
    for (const auto& [near, far] : edges) by_far.emplace(far, near);
    for (const auto& [far, near] : by_far)
      bench.append(on.in, 0, near * on.cuts >> kTiledBits, {far << 19 | near, far});
    bench.run(step);
    EXPECT_EQ(bench.counts()[kernels::kTallyDropped], 0);
    EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 1], edges.size());
    return on;
  }
};
INSTANTIATE_TEST_SUITE_P(On, TiledKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(TiledKernel, TinyGraphIsSeededIntoTheCutsOfOneSlice) {
  const Plan plan = tiled_plan(kTiledBits, 3, 2, {.tile_cuts = 9, .tile_seed_kib = 21});
  const Step step = plan.steps({3}).at(2);
  const auto on = arguments_of<kernels::TiledStep>(step);
  const std::uint32_t cuts = plan.kernels[step.kernel].constant("BINS");
  ASSERT_LT(plan.kernels[step.kernel].constant("WINDOW_BINS"), on.cuts);
  const Keys keys = random_keys();
  Workbench bench{device(), plan, keys};
  bench.run(step);

  Edges expected;
  Graph graph{keys, plan.geometry.puzzle()};
  for (std::uint32_t index = 0; index < edge_count(kTiledBits); ++index) {
    const auto [u, v] = graph.edge(index);
    if (u * cuts >> kTiledBits >= on.first_cut) expected.emplace(u, v);
  }
  EXPECT_EQ(edges_in_cuts(bench, on.out, on.first_cut, on.cuts, cuts), expected);
}

TEST_P(TiledKernel, TinyGraphIsTrimmedIntoCutsHoweverLittleSharedMemoryThereIs) {
  const Edges edges = awkward_edges(kTiledBits, 5000);
  Plan plan = tiled_plan(kTiledBits);
  KernelRow& row = plan.kernels[std::get<TiledOpening>(plan.opening).rounds[0].trim];
  // As planned; with the bitmap over the stage; with it over the counts too, and three windows.
  const std::vector<kernels::Constants> changes{
      {},
      {{"FREE_WORDS", 4}},
      {{"WINDOW_BINS", 8}, {"NODE_WORDS", (2 * row.constant("STAGING")) + 20}}};
  for (const auto& constants : changes) {
    for (const auto& [name, value] : constants) row.define(name, value);
    Workbench bench{device(), plan};
    const auto on = trim(bench, plan, edges);
    EXPECT_EQ(edges_in_cuts(bench, on.out, 0, on.cuts, on.cuts),
              survivors_of(edges, Family::cuckaroo));
  }
}

TEST_P(TiledKernel, TinyGraphIsTrimmedIntoCells) {
  const Edges edges = awkward_edges(kTiledBits, 5000);
  const Plan plan = tiled_plan(kTiledBits, 1, 1, {.tile_cuts = 9});
  Workbench bench{device(), plan};
  const auto on = trim(bench, plan, edges);
  EXPECT_EQ(bench.in_cells(transposed(on.out)), survivors_of(edges, Family::cuckaroo));
}

TEST_P(TiledKernel, TinyGraphIsTrimmedIntoFineBuckets) {
  const Edges edges = awkward_edges(kTiledBits, 5000);
  const Plan plan = splitting_plan(kTiledBits, 2);
  Workbench bench{device(), plan};
  const auto on = trim(bench, plan, edges);
  const Edges found = bench.in_fine_buckets(on.out);
  EXPECT_EQ(found, survivors_of(edges, Family::cuckaroo));
  EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 2], found.size());
}

}  // namespace
}  // namespace corella::test
