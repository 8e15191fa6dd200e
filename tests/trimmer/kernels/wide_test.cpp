#include "tests/trimmer/kernels/kernel_alone.hpp"

namespace corella::test {
namespace {

class WideKernel : public KernelAlone {
 protected:
  static constexpr unsigned kBits = 11;
  static constexpr std::uint32_t kCuts = 9;

  static kernels::WideStep wide_step_of(const Step& step) {
    auto on = arguments_of<kernels::WideStep>(step);
    on.out.loose_counts = 0;  // no wide kernel stores loose entries
    return on;
  }
};

INSTANTIATE_TEST_SUITE_P(On, WideKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(WideKernel, SeedPutsEveryEdgeInTheCutOfItsUNode) {
  const Plan plan = wide_plan();
  const Keys keys = random_keys();
  Workbench bench{device(), plan, keys};
  bench.run(bench.step_of("wide_seed"));
  EXPECT_EQ(bench.in_cells(transposed(wide_step_of(bench.step_of("wide_seed")).out), kCuts),
            seeded_edges(keys, kBits));
}

// Its cells are far longer than a warp, so that survivors move up past those of other threads.
TEST_P(WideKernel, SieveKeepsTheEdgesWithAPartnerInTheirCells) {
  const Plan plan = wide_plan(19);
  Edges edges;
  for (const auto& [near, far] : awkward_edges(12, 3000)) edges.emplace(near, far << 7);
  for (const auto& edge : awkward_edges(19, 20'000)) edges.insert(edge);
  Workbench bench{device(), plan};
  const auto on = wide_step_of(bench.step_of("sieve"));
  bench.fill_cells(on.in, edges, kCuts);
  bench.run(bench.step_of("sieve"));
  EXPECT_EQ(bench.in_cells(transposed(on.out), 1, kCuts), survivors_of(edges, Family::cuckatoo));
  EXPECT_EQ(bench.counts()[kernels::kTallyEntering + 1], edges.size());
}

TEST_P(WideKernel, HashReplacesEachIndexByItsVNode) {
  const Plan plan = wide_plan();
  const Keys keys = random_keys();
  const Edges edges = awkward_edges(kBits, 1200);
  Workbench bench{device(), plan, keys};
  const auto on = wide_step_of(bench.step_of("wide_hash"));
  bench.fill_cells(transposed(on.in), edges, 1, kCuts);
  bench.run(bench.step_of("wide_hash"));
  EXPECT_EQ(bench.in_cells(transposed(on.out), kCuts, kCuts), hashed(edges, keys, kBits));
}

TEST_P(WideKernel, PartnersGetPartnersNamesAndRestoringGivesTheirNodesBack) {
  const Plan plan = wide_plan();
  Edges edges;  // each known by its far node
  for (const auto& [near, far] : awkward_edges(kBits, 500))
    edges.emplace(near, edges.size() * 901 % 2048);
  Workbench bench{device(), plan};
  const auto on = wide_step_of(bench.step_of("rename_nodes"));
  bench.fill_cells(on.in, edges, kCuts, kCuts);
  bench.run(bench.step_of("rename_nodes"));

  const unsigned name_bits = plan.kernels[plan.later.tail].geometry.offset_bits();
  std::vector<Edge> named;  // (far node, name), as side V's names are listed
  for (std::uint32_t cell = 0; cell < on.lines * on.columns; ++cell) {
    const std::uint32_t line = cell / on.columns;
    for (const auto& [word, half] : bench.entries(on.out, line, cell % on.columns))
      named.push_back({word >> 8, line / kCuts << name_bits | (half % (1U << name_bits))});
  }
  ASSERT_EQ(on.round % 2, 0);
  std::ranges::copy(named, bench.survivors().begin());
  bench.counts()[kernels::kTallySurvivors] = static_cast<std::uint32_t>(named.size());
  bench.run(plan.steps({8}).back());

  Edges restored;
  std::map<std::uint32_t, std::uint32_t> name_of_node;
  for (std::size_t i = 0; i < named.size(); ++i) {
    restored.emplace(named[i].u, bench.survivors()[i].v);
    name_of_node[bench.survivors()[i].v] = named[i].v;
  }
  EXPECT_EQ(restored, survivors_of(edges, Family::cuckatoo));
  for (const auto& [node, name] : name_of_node) EXPECT_EQ(name_of_node.at(node ^ 1), name ^ 1);
}

}  // namespace
}  // namespace corella::test
