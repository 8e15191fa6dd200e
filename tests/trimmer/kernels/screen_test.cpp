#include "tests/trimmer/kernels/kernel_alone.hpp"

namespace corella::test {
namespace {

class ScreenKernel : public KernelAlone {
 protected:
  // The far nodes that each path, or each relay, connects.
  using Joined = std::multiset<std::multiset<std::uint32_t>>;

  struct Paths {
    Joined joined;
    std::size_t length = 0;  // of all
    std::size_t relays = 0;
  };

  static Paths paths_in(const Workbench& bench, const Plan& plan, const kernels::ScreenStep& on,
                        std::uint32_t first_bucket = 0) {
    const std::uint32_t buckets = plan.geometry.fine_buckets();
    const unsigned low_bits = plan.geometry.low_bits();
    const std::uint32_t partner = plan.geometry.family == Family::cuckatoo ? 1 : 0;
    Paths paths;
    std::map<std::uint32_t, std::multiset<std::uint32_t>> at_relay;
    for (std::uint32_t bucket = first_bucket; bucket < buckets; ++bucket) {
      for (std::uint64_t slot = 0; slot < bench.counts()[on.sizes + bucket]; ++slot) {
        const auto path = bench.at<std::uint64_t>(on.own_offset,
                                                  (std::uint64_t{bucket} * on.own_capacity) + slot);
        const std::uint32_t near = bucket << low_bits | static_cast<std::uint32_t>(path >> 48);
        const auto far = static_cast<std::uint32_t>(path);
        if (far >> 16 < buckets)
          paths.joined.insert({near, far >> 16 << low_bits | (far & 0xffff)});
        if (far >> 16 >= buckets) at_relay[far | partner].insert(near);
        paths.length += path >> 32 & 0xff;
      }
    }
    for (const auto& [relay, nodes] : at_relay) paths.joined.insert(nodes);
    paths.relays = at_relay.size();
    return paths;
  }

  Paths first_paths_of(const Plan& plan, std::string_view kernel, const Edges& edges) {
    Workbench bench{device(), plan};
    const auto on = arguments_of<kernels::ScreenStep>(bench.step_of(kernel));
    bench.fill_fine_buckets(on.in, edges);
    bench.run(bench.step_of(kernel));
    EXPECT_EQ(bench.counts()[kernels::kTallySuspicions], 0);
    EXPECT_EQ(bench.counts()[kernels::kTallyJoined],
              survivors_of(edges, plan.geometry.family).size());
    return paths_in(bench, plan, on);
  }

  static std::map<std::uint32_t, std::multiset<std::uint32_t>> far_nodes_of(const Edges& edges) {
    std::map<std::uint32_t, std::multiset<std::uint32_t>> far_nodes;
    for (const auto& [near, far] : edges) far_nodes[near].insert(far);
    return far_nodes;
  }
};

INSTANTIATE_TEST_SUITE_P(On, ScreenKernel, gpu_back_ends(), OnDevice::kind_of);

TEST_P(ScreenKernel, JoinConnectsEachEdgeWithEachAtItsPartner) {
  const Edges edges = awkward_edges(14, 4000);
  Joined expected;
  auto far_nodes = far_nodes_of(edges);
  for (const auto& [near, far] : edges) {
    for (const std::uint32_t other : far_nodes[near ^ 1]) {
      if (near % 2 == 0 && (far ^ other) > 1) expected.insert({far, other});
    }
  }
  const Paths paths = first_paths_of(screened_plan({14}), "join", edges);
  EXPECT_EQ(paths.joined, expected);
  EXPECT_EQ(paths.length, 2 * expected.size());
  EXPECT_GT(paths.relays, 10);
}

TEST_P(ScreenKernel, JoinAddsUpPathsAndCountsTheCyclesThatItCloses) {
  const Plan plan = screened_plan({14});
  Workbench bench{device(), plan};
  const Step& step = *(&bench.step_of("join") + 1);
  const auto on = arguments_of<kernels::ScreenStep>(step);
  const unsigned low_bits = plan.geometry.low_bits();
  // (near node, far node, length), all in the first bucket.
  for (const auto& [near, far, length] : std::vector<std::array<std::uint64_t, 3>>{{2, 5000, 4},
                                                                                   {2, 7000, 40},
                                                                                   {3, 9000, 6},
                                                                                   {8, 6000, 2},
                                                                                   {9, 6001, 8},
                                                                                   {9, 6001, 40},
                                                                                   {20, 8000, 2}}) {
    bench.at<std::uint64_t>(on.own_offset, bench.counts()[on.sizes]++) =
        near << 48 | length << 32 | far >> low_bits << 16 | (far % (1U << low_bits));
  }
  bench.run(step);
  const Paths paths = paths_in(bench, plan, on, 1);
  EXPECT_EQ(paths.joined, (Joined{{5000, 9000}}));
  EXPECT_EQ(paths.length, 10);
  EXPECT_EQ(bench.counts()[kernels::kTallyShortCycles], 1);
  EXPECT_EQ(bench.counts()[kernels::kTallySuspicions], 1);
}

// Whether two far nodes are joined directly or several through a relay, they shared a near node.
TEST_P(ScreenKernel, TinyGraphIsSplicedAtEveryNodeWithSeveralEdges) {
  const Edges edges = awkward_edges(13, 900);
  Joined expected;
  std::size_t length = 0;
  for (const auto& [near, far_nodes] : far_nodes_of(edges)) {
    // One edge leads nowhere, and two to one node are a cycle.
    if (far_nodes.size() <= 2 && *far_nodes.begin() == *far_nodes.rbegin()) continue;
    expected.insert(far_nodes);
    length += far_nodes.size();
  }
  const Paths paths = first_paths_of(screened_plan(Puzzle::cuckaroo(13)), "splice", edges);
  EXPECT_EQ(paths.joined, expected);
  EXPECT_EQ(paths.length, length);
  EXPECT_GT(paths.relays, 5);
}

TEST_P(ScreenKernel, DismissAbandonsOnlyAGraphThatIsNotSuspected) {
  const Plan plan = screened_plan({14});
  for (const std::uint32_t suspicions : {0U, 1U}) {
    Workbench bench{device(), plan};
    bench.counts()[kernels::kTallySuspicions] = suspicions;
    bench.run(bench.step_of("dismiss"));
    EXPECT_EQ(bench.is_abandoned(), suspicions == 0);
  }
}

}  // namespace
}  // namespace corella::test
