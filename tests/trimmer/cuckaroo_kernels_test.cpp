// Each of Cuckaroo's own kernels alone, against a few lines of CPU code.

#include <set>

#include "tests/trimmer/footprint.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "tests/trimmer/workbench.hpp"

namespace corella::test {
namespace {

// (near, far)
using Edges = std::multiset<std::pair<std::uint32_t, std::uint32_t>>;

constexpr unsigned kBits = 13;  // so that a half holds the whole far node

class CuckarooKernel : public OnGpu {
 protected:
  // A third of the edges crowd at a few nodes, and some come twice.
  Edges awkward_edges(std::size_t count) {
    const auto any_node = [&] {
      return static_cast<std::uint32_t>(random_keys()[0] >> (64 - kBits));
    };
    Edges edges{{0, 0}, {0, (1 << kBits) - 1}, {(1 << kBits) - 1, 0}};
    while (edges.size() < count) {
      const auto edge =
          edges.emplace(edges.size() % 3 == 0 ? any_node() & ~15U : any_node(), any_node());
      if (edges.size() % 97 == 0) edges.insert(*edge);
    }
    return edges;
  }

  static std::map<std::uint32_t, std::multiset<std::uint32_t>> far_nodes_of(const Edges& edges) {
    std::map<std::uint32_t, std::multiset<std::uint32_t>> far_nodes;
    for (const auto& [near, far] : edges) far_nodes[near].insert(far);
    std::erase_if(far_nodes, [](const auto& node) { return node.second.size() < 2; });
    return far_nodes;
  }

  static Edges edges_in_cuts(Workbench& bench, const kernels::Grid& grid, std::uint32_t first,
                             std::uint32_t count, std::uint32_t cuts) {
    Edges edges;
    for (std::uint32_t cut = first; cut < first + count; ++cut) {
      for (const auto& [word, half] : bench.entries(grid, 0, cut)) {
        EXPECT_EQ(word % (1 << 19) * cuts >> kBits, cut);
        EXPECT_EQ(word >> 19, half);
        edges.emplace(word % (1 << 19), half);
      }
    }
    return edges;
  }

  // Takes the edges through the first round of a plan, and returns its step.
  static kernels::TiledStep trim(Workbench& bench, const Plan& plan, const Edges& edges) {
    const Step step = plan.steps({plan.rounds.fewest}).at(1);
    const auto on = arguments_of<kernels::TiledStep>(step);
    // In the order of their far nodes, so that those of one near node lie in different tiles.
    Edges by_far;
    for (const auto& [near, far] : edges) by_far.emplace(far, near);
    for (const auto& [far, near] : by_far)
      bench.append(on.in, 0, near * on.cuts >> kBits, {far << 19 | near, far});
    bench.run(step);
    EXPECT_EQ(bench.counts()[kernels::kTallyDropped], 0);
    EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 1], edges.size());
    return on;
  }

  static Edges survivors_turned(const Edges& edges) {
    Edges turned;
    for (const auto& [near, far_nodes] : far_nodes_of(edges)) {
      for (const auto far : far_nodes) turned.emplace(far, near);
    }
    return turned;
  }
};
INSTANTIATE_TEST_SUITE_P(On, CuckarooKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(CuckarooKernel, TinyGraphIsSeededIntoTheCutsOfOneSlice) {
  const Plan plan = tiled_plan(kBits, 3, 2, {.tile_cuts = 9, .tile_seed_kib = 21});
  const Step step = plan.steps({3}).at(2);
  const auto on = arguments_of<kernels::TiledStep>(step);
  const std::uint32_t cuts = plan.kernels[step.kernel].constant("BINS");
  ASSERT_LT(plan.kernels[step.kernel].constant("WINDOW_BINS"), on.cuts);
  const Keys keys = random_keys();
  Workbench bench{device(), plan};
  bench.run(step, keys);

  Edges expected;
  Graph graph{keys, plan.geometry.puzzle()};
  for (std::uint32_t index = 0; index < edge_count(kBits); ++index) {
    const auto [u, v] = graph.edge(index);
    if (u * cuts >> kBits >= on.first_cut) expected.emplace(u, v);
  }
  EXPECT_EQ(edges_in_cuts(bench, on.out, on.first_cut, on.cuts, cuts), expected);
}

TEST_P(CuckarooKernel, TinyGraphIsTrimmedIntoCutsHoweverLittleSharedMemoryThereIs) {
  const Edges edges = awkward_edges(5000);
  Plan plan = tiled_plan(kBits);
  KernelRow& row = plan.kernels[std::get<TiledOpening>(plan.opening).rounds[0].trim];
  // As planned; with the bitmap over the stage; with it over the counts too, and three windows.
  const std::vector<kernels::Constants> changes{
      {},
      {{"FREE_WORDS", 4}},
      {{"WINDOW_BINS", 8}, {"NODE_WORDS", (2 * row.constant("STAGE")) + 20}}};
  for (const auto& constants : changes) {
    for (const auto& [name, value] : constants) row.define(name, value);
    Workbench bench{device(), plan};
    const auto on = trim(bench, plan, edges);
    EXPECT_EQ(edges_in_cuts(bench, on.out, 0, on.cuts, on.cuts), survivors_turned(edges));
  }
}

TEST_P(CuckarooKernel, TinyGraphIsTrimmedIntoCells) {
  const Edges edges = awkward_edges(5000);
  const Plan plan = tiled_plan(kBits, 1, 1, {.tile_cuts = 9});
  Workbench bench{device(), plan};
  const auto on = trim(bench, plan, edges);
  Edges found;
  const std::uint32_t lines = plan.geometry.lines();
  for (std::uint32_t cell = 0; cell < lines * lines; ++cell) {
    for (const auto& [word, half] : bench.entries(on.out, cell / lines, cell % lines)) {
      EXPECT_EQ(half * lines >> kBits, cell / lines);
      EXPECT_EQ((word >> 8) * lines >> kBits, cell % lines);
      found.emplace(word >> 8, half);
    }
  }
  EXPECT_EQ(found, survivors_turned(edges));
}

TEST_P(CuckarooKernel, TinyGraphIsTrimmedIntoFineBuckets) {
  const Edges edges = awkward_edges(5000);
  const Plan plan = must(
      best_with<TiledOpening>(plans_for(Puzzle::cuckaroo(kBits), {}, 2),
                              [](const TiledOpening& any) { return any.later_cells.has_value(); }));
  Workbench bench{device(), plan};
  const auto on = trim(bench, plan, edges);
  Edges found;
  const Geometry& geometry = plan.geometry;
  for (std::uint32_t fine = 0; fine < geometry.fine_buckets(); ++fine) {
    for (const auto& [word, half] :
         bench.entries(on.out, fine / geometry.fines(), fine % geometry.fines()))
      found.emplace(fine << geometry.low_bits() | half, word);
  }
  EXPECT_EQ(found, survivors_turned(edges));
  EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 2], found.size());
}

// Whether two far nodes are joined directly or several through a relay, they shared a near node.
TEST_P(CuckarooKernel, TinyGraphIsSplicedAtEveryNodeWithSeveralEdges) {
  const Plan plan = screened_plan(Puzzle::cuckaroo(kBits));
  const auto steps = plan.steps({plan.rounds.usual, 42});
  const Step& step = *std::ranges::find(steps, must(plan.later.screen).join_edges, &Step::kernel);
  const auto on = arguments_of<kernels::ScreenStep>(step);
  const std::uint32_t buckets = plan.geometry.fine_buckets();
  const std::uint32_t fines = plan.geometry.fines();
  const unsigned low_bits = plan.geometry.low_bits();
  ASSERT_EQ(step.groups, buckets);
  const Edges edges = awkward_edges(900);
  Workbench bench{device(), plan};
  for (const auto& [near, far] : edges)
    bench.append(on.in, (near >> low_bits) / fines, (near >> low_bits) % fines,
                 {far, near % (1 << low_bits)});
  bench.run(step);
  EXPECT_EQ(bench.counts()[kernels::kTallySuspicions], 0);

  std::multiset<std::multiset<std::uint32_t>> joined;
  std::map<std::uint32_t, std::multiset<std::uint32_t>> at_relay;
  std::size_t length = 0;
  for (std::uint32_t bucket = 0; bucket < buckets; ++bucket) {
    for (std::uint64_t slot = 0; slot < bench.counts()[on.sizes + bucket]; ++slot) {
      const auto path =
          bench.at<std::uint64_t>(on.own_offset, (std::uint64_t{bucket} * on.own_capacity) + slot);
      const std::uint32_t near = bucket << low_bits | static_cast<std::uint32_t>(path >> 48);
      const auto far = static_cast<std::uint32_t>(path);
      if (far >> 16 < buckets) joined.insert({near, far >> 16 << low_bits | (far & 0xffff)});
      if (far >> 16 >= buckets) at_relay[far].insert(near);
      length += path >> 32 & 0xff;
    }
  }
  for (const auto& [relay, nodes] : at_relay) joined.insert(nodes);

  std::multiset<std::multiset<std::uint32_t>> expected;
  for (const auto& [near, far_nodes] : far_nodes_of(edges)) {
    if (far_nodes.size() == 2 && *far_nodes.begin() == *far_nodes.rbegin()) continue;  // a cycle
    expected.insert(far_nodes);
    length -= far_nodes.size();
  }
  EXPECT_EQ(joined, expected);
  EXPECT_EQ(length, 0);
  EXPECT_GT(at_relay.size(), 10);
}

}  // namespace
}  // namespace corella::test
