#include <algorithm>
#include <set>
#include <thread>

#include "solver/self_test.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/rounds/recovery.hpp"

namespace corella::test {
namespace {

class GpuTrimmer : public OnGpu {
 protected:
  // In the exact rounds the same edges as the reference. After them no edge fewer, and few more.
  void expect_agreement(const Plan& plan, int graphs) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    const unsigned first = plan.rounds.count;
    const unsigned exact = plan.last_exact_round;
    for (int graph = 0; graph < graphs && !HasFailure(); ++graph) {
      const Keys keys = graph == 1 ? Keys{} : random_keys();
      for (const unsigned rounds : {first, exact}) {
        if (rounds > exact) continue;
        EXPECT_TRUE(sorted_survivors(*trimmer, keys, rounds) ==
                    sorted_survivors(*reference, keys, rounds))
            << rounds;
      }
      const auto late = sorted_survivors(*trimmer, keys, exact + 16);
      EXPECT_TRUE(std::ranges::includes(late, sorted_survivors(*reference, keys, exact + 16)));
      const auto earlier = sorted_survivors(*reference, keys, exact + 4);
      EXPECT_LE(late.size(), earlier.size());
      EXPECT_TRUE(std::ranges::includes(sorted_survivors(*reference, keys, exact), late));
    }
  }
};
INSTANTIATE_TEST_SUITE_P(On, GpuTrimmer, gpu_back_ends(), OnDevice::kind_of);

TEST_P(GpuTrimmer, AgreesWithTheReference) {
  expect_agreement(plan_for({10}), 200);
  expect_agreement(plan_for({19}), 3);
}

TEST_P(GpuTrimmer, AgreesInATiledPlan) {
  expect_agreement(tiled_plan(10), 200);
  expect_agreement(splitting_plan(14, 4), 10);
  expect_agreement(tiled_plan(19, 4), 3);
}

TEST_P(GpuTrimmer, AgreesInTiledSlicesOfUnevenCutsInFourAllocations) {
  const Plan plan = tiled_plan(19, 3, 3, {.tile_cuts = 9}, [](DeviceLimits& limits) {
    limits.max_allocation_bytes = 1200 * kKiB;
    limits.group = {32 * 1024, 256};
  });
  ASSERT_EQ(plan.arena.parts(), 4);
  expect_agreement(plan, 2);
}

TEST_P(GpuTrimmer, AgreesInPostedRoundsHoweverManyNotesSpill) {
  expect_agreement(posted_plan(19), 3);
  expect_agreement(posted_plan(19, {.lean_rounds = 1, .envelope_notes = 24}), 2);
}

TEST_P(GpuTrimmer, AgreesInPostedSlicesInFourSmallAllocations) {
  const auto small_card = [](DeviceLimits& limits) {
    limits = {1200 * kKiB, 300 * kKiB, {32 * 1024, 256}, 1};
  };
  const Plan plan = must(best_with<PostedOpening>(plans_for({19}, small_card, 8)));
  ASSERT_GE(std::get<PostedOpening>(plan.opening).rounds.at(1).slices.size(), 2);
  ASSERT_EQ(plan.arena.parts(), 4);
  expect_agreement(plan, 3);
}

TEST_P(GpuTrimmer, AgreesInSixteenAllocations) {
  const auto small_allocations = [](DeviceLimits& limits) {
    limits.max_allocation_bytes = kMiB;
    limits.multiprocessors = 1;
  };
  const auto plans = plans_for({20}, small_allocations, 8);
  const auto plan = std::ranges::find(plans, 16, [](const Plan& any) { return any.arena.parts(); });
  ASSERT_NE(plan, plans.end());
  expect_agreement(*plan, 2);
}

TEST_P(GpuTrimmer, AgreesWhenPacketsWrapAroundTheirRings) {
  Plan plan = plan_for({19});
  for (KernelRow& row : plan.kernels) {
    if (row.name == "split" || row.name == "trim") row.define("SLOTS", row.constant("SLOTS") - 12);
  }
  expect_agreement(plan, 2);
}

TEST_P(GpuTrimmer, FindsTheKnownCycleInEachOfTwoWorkspaces) {
  const Plan plan = plans_for({19}, {}, 24, {.workspaces = 2}).front();
  ASSERT_EQ(plan.workspaces, 2);
  EXPECT_EQ(error_of([&] { self_test(*trimmer_for(plan), {19}); }), "no error");
}

TEST_P(GpuTrimmer, AgreesWithShortPackets) { expect_agreement(plan_for({15}, {.packet = 4}), 10); }

TEST_P(GpuTrimmer, AgreesWithTheDefaultsOfAGeForceCard) {
  expect_agreement(plan_for({19}, default_tuning({.architecture = "sm_89"})), 2);
}

TEST_P(GpuTrimmer, AgreesInAWidePlan) {
  Plan plan = wide_plan(19);
  expect_agreement(plan, 4);
  plan.rounds.count = 24;
  EXPECT_EQ(error_of([&] { self_test(*trimmer_for(plan), {19}); }), "no error");
}

// As in C32, whose cuts have a few more nodes than shared memory has bits.
TEST_P(GpuTrimmer, TellsApartTheNodesThatShareABitOfAWideFilter) {
  Plan plan = wide_plan(19);
  const auto& wide = std::get<WideOpening>(plan.opening);
  for (const KernelId id : {wide.naming.rename, wide.naming.restore}) {
    plan.kernels[id].define("FILTER_WORDS", plan.kernels[id].constant("FILTER_WORDS") - 16);
  }
  const Keys keys = random_keys();
  const auto reference = make_cpu_trimmer({19});
  const auto left = sorted_survivors(*trimmer_for(plan), keys, 8);
  const auto expected = sorted_survivors(*reference, keys, 8);
  EXPECT_GT(left.size(), expected.size());
  EXPECT_TRUE(std::ranges::includes(left, expected));
  EXPECT_TRUE(std::ranges::includes(sorted_survivors(*reference, keys, 5), left));
}

// C23 is the smallest graph that has rounds enough for it.
TEST_P(GpuTrimmer, FindsTheKnownCycleThroughAPeelThatThePlannerPlaced) {
  for (const Plan& plan : {plans_for(
                               {23}, [](auto& limits) { limits.memory_bytes = 20 * kMiB; }, 0)
                               .front(),
                           must(best_with<WideOpening>(plans_for({23}, {}, 0, {.wide = 1})))}) {
    ASSERT_LT(must(plan.later.peeling).after_rounds, plan.rounds.count);
    EXPECT_EQ(error_of([&] { self_test(*trimmer_for(plan), {23}); }), "no error");
  }
}

TEST_P(GpuTrimmer, PeelingKeepsEveryCycleAndEarnsItsRounds) {
  for (const Plan& plan : {plan_for({19}), tiled_plan(19, 4)}) {
    const auto trimmer = trimmer_for(peeling(plan, 24, 1U << 14));
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    std::size_t in_cycles = 0;
    for (int graph = 0; graph < 4; ++graph) {
      const Keys keys = random_keys();
      const auto peeled = sorted_survivors(*trimmer, keys, 64);
      const auto cycles = sorted_survivors(*reference, keys, 1500);
      EXPECT_TRUE(std::ranges::includes(peeled, cycles));
      EXPECT_TRUE(std::ranges::includes(sorted_survivors(*trimmer, keys, 24), peeled));
      EXPECT_LE(peeled.size(), sorted_survivors(*reference, keys, 48).size());
      in_cycles += cycles.size();
    }
    EXPECT_GT(in_cycles, 0);
  }
}

TEST_P(GpuTrimmer, TinyGraphIsPeeledDownToItsCycles) {
  const Keys keys = random_keys();
  for (const Plan& plan : {plan_for({11}), tiled_plan()}) {
    EXPECT_EQ(sorted_survivors(*trimmer_for(peeling(plan, 12, 512)), keys, 400),
              sorted_survivors(*make_cpu_trimmer(plan.geometry.puzzle()), keys, 400));
  }
}

TEST_P(GpuTrimmer, TinyGraphAgreesInAWidePlan) {
  for (const std::uint32_t cuts : {6U, 9U}) expect_agreement(wide_plan(11, {}, cuts), 1);
}

TEST_P(GpuTrimmer, TinyGraphAgreesInPostedRounds) {
  expect_agreement(sliced_plan(), 1);
  expect_agreement(posted_plan(12), 1);
}

TEST_P(GpuTrimmer, TinyGraphAgreesInASeededPlan) { expect_agreement(plan_for({11}), 1); }

TEST_P(GpuTrimmer, TinyGraphRecoveryFindsTheFirstAndLastEdges) {
  const Keys keys = random_keys();
  for (const Plan& plan : {plan_for({11}), tiled_plan()}) {
    Graph graph{keys, plan.geometry.puzzle()};
    std::set<std::uint32_t> wanted{graph.edge(0).u, graph.edge(2047).u};
    for (std::uint32_t node = 0; node < 2 * Recovery::kNodes; ++node) wanted.insert(3 * node);
    const std::vector nodes(wanted.begin(), wanted.end());
    auto found = trimmer_for(plan)->recover(keys, nodes).indices;
    std::ranges::sort(found);
    EXPECT_EQ(found, make_cpu_trimmer(plan.geometry.puzzle())->recover(keys, nodes).indices);
    EXPECT_THAT(found, testing::IsSupersetOf({0U, 2047U}));
  }
}

TEST_P(GpuTrimmer, AnAbandonedGraphLeavesTheNextOneWhole) {
  constexpr unsigned kRounds = 12;
  for (const Plan& plan : {plan_for({19}), wide_plan(19), posted_plan(19), tiled_plan(19, 4)}) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.puzzle());
    const Keys keys = random_keys();
    const auto expected = sorted_survivors(*reference, keys, kRounds);
    const auto most = sorted_survivors(*reference, keys, kRounds - 2).size();
    for (const auto delay : {0us, 200us, 5000us}) {
      const std::stop_source abandon;
      const std::jthread new_tip{[&] {
        std::this_thread::sleep_for(delay);
        abandon.request_stop();
      }};
      while (trimmer->trim(random_keys(), {kRounds}, abandon.get_token())) {
      }
      const auto left = sorted_survivors(*trimmer, keys, kRounds);
      EXPECT_TRUE(std::ranges::includes(left, expected));
      EXPECT_LT(left.size(), most);
    }
  }
}

TEST_P(GpuTrimmer, ProfilesNoWorkBehindAScreenThatAbandonedTheGraph) {
  const auto trimmer = trimmer_for(screened_plan());
  const Keys with_cycle = self_test_graph({11}).keys;
  const auto rest = [&](unsigned length) {
    return trimmer->profile(with_cycle, {24, length}).back();
  };
  EXPECT_EQ(rest(14).name, "the rest");
  EXPECT_EQ(rest(14).bytes, 0);
  EXPECT_GT(rest(42).bytes, 0);
}

TEST_P(GpuTrimmer, ProfilesEveryStageWithTheEdgesThatItTook) {
  const Keys keys = random_keys();
  const auto after_one_round = sorted_survivors(*make_cpu_trimmer({19}), keys, 1).size();
  for (const Plan& plan : {plan_for({19}), wide_plan(19)}) {
    const auto stages = trimmer_for(plan)->profile(keys, {30});
    EXPECT_EQ(stages.front().hashes, edge_count(19));
    EXPECT_EQ(stages.at(2).hashes, after_one_round);
    EXPECT_EQ(stages.at(3).edges, after_one_round);
    EXPECT_THAT(stages, testing::Contains(testing::Field(&StageProfile::name,
                                                         testing::MatchesRegex("tail .*-30"))));
  }
}

}  // namespace
}  // namespace corella::test
