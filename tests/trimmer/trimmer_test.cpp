#include <algorithm>
#include <random>
#include <set>
#include <thread>

#include "gpu/catalogue.hpp"
#include "solver/self_test.hpp"
#include "tests/fixtures.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella::test {
namespace {

std::vector<Edge> sorted_survivors(Trimmer& trimmer, const Keys& keys, unsigned rounds) {
  auto survivors = must(trimmer.trim(keys, rounds, {}));
  EXPECT_EQ(survivors.dropped, 0);
  std::ranges::sort(survivors.edges);
  return survivors.edges;
}

class GpuTrimmer : public OnDevice {
 protected:
  // A plan for any number of rounds from `fewest_rounds` on.
  [[nodiscard]] Plan plan_for(unsigned edge_bits,
                              const std::function<void(DeviceLimits&)>& restrict = {},
                              unsigned fewest_rounds = 1, const Tuning& tuning = {}) const {
    auto limits = limits_of(device(), device().memory_bytes, options_for(edge_bits));
    limits.multiprocessors = 8;
    if (restrict) restrict(limits);
    return make_plan(edge_bits, limits, tuning, fewest_rounds);
  }

  // The plan for ever less memory, until it is of the kind wanted.
  [[nodiscard]] Plan squeezed_plan(unsigned edge_bits,
                                   const std::function<bool(const Plan&)>& wanted) const {
    for (std::uint64_t memory = 32 * edge_count(edge_bits);; memory -= memory / 32) {
      Plan plan = plan_for(edge_bits, [&](auto& limits) { limits.memory_bytes = memory; }, 8);
      if (wanted(plan)) return plan;
    }
  }

  [[nodiscard]] std::unique_ptr<Trimmer> trimmer_for(const Plan& plan) const {
    return make_gpu_trimmer(gpu::open_device(device()), plan, options_for(0).compile);
  }

  Keys random_keys() { return {random_(), random_(), random_(), random_()}; }

  // Exactly up to the tail; after it no edge fewer than the reference, and few more.
  void expect_agreement(const Plan& plan, int graphs) {
    const auto trimmer = trimmer_for(plan);
    const auto reference = make_cpu_trimmer(plan.geometry.edge_bits);
    const auto exact = plan.last_exact_round();
    for (int graph = 0; graph < graphs && !HasFailure(); ++graph) {
      const Keys keys = graph == 1 ? Keys{} : random_keys();
      for (const unsigned rounds : {plan.rounds.fewest, std::max(exact, plan.rounds.fewest)}) {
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

 private:
  std::mt19937_64 random_{20261225};
};
INSTANTIATE_TEST_SUITE_P(On, GpuTrimmer, testing::Values("opencl_cpu", "opencl_gpu", "cuda"),
                         OnDevice::name_of);

TEST_P(GpuTrimmer, AgreesWithTheReference) {
  expect_agreement(plan_for(10), 200);
  expect_agreement(plan_for(19), 3);
}

TEST_P(GpuTrimmer, AgreesWhenSeedingInSlices) {
  const Plan plan =
      squeezed_plan(19, [](const Plan& any) { return any.split_rounds[0].slices.size() > 1; });
  ASSERT_EQ(plan.lean_rounds, 0);
  expect_agreement(plan, 3);
}

TEST_P(GpuTrimmer, AgreesThroughLeanRoundsInFourSmallAllocations) {
  const auto small_card = [](DeviceLimits& limits) {
    limits = {1400 * kKiB, 350 * kKiB, {32 * 1024, 256}, 8};
  };
  const Plan plan = plan_for(19, small_card, 8);
  ASSERT_GE(plan.lean_rounds, 2);
  ASSERT_EQ(plan.arena_parts, 4);
  expect_agreement(plan, 3);
}

TEST_P(GpuTrimmer, FindsTheKnownCycleInEachOfTwoLanes) {
  const Plan plan = plan_for(19, {}, 24, {.lanes = 2});
  ASSERT_EQ(plan.lanes, 2);
  EXPECT_EQ(error_of([&] { self_test(*trimmer_for(plan), 19); }), "no error");
}

TEST_P(GpuTrimmer, AgreesWithShortPackets) {
  expect_agreement(plan_for(15, {}, 1, {.packet = 4}), 10);
}

TEST_P(GpuTrimmer, AgreesInAWidePlan) {
  const Plan plan = plan_for(19, {}, 12, {.wide = 1, .sieve_cell_edges = 16});
  ASSERT_LT(must(plan.wide).thirds_from, must(plan.wide).narrow_from);
  expect_agreement(plan, 4);
  EXPECT_EQ(error_of([&] { self_test(*trimmer_for(plan), 19); }), "no error");
}

TEST_P(GpuTrimmer, AgreesWhenTheSieveFollowsTheTail) {
  const Plan plan = plan_for(19, {}, 1, {.sieve_cell_edges = 16});
  ASSERT_TRUE(plan.uses(Stage::sieve));
  expect_agreement(plan, 3);
}

// Gives a plan a web of `edges`, behind all else.
Plan peeling(Plan plan, unsigned after_rounds, std::uint32_t edges) {
  plan.peel = {after_rounds, edges, plan.arena_bytes()};
  plan.scratch_bytes += plan.peel->bytes();
  for (const Stage stage : kAllStages) {
    if (peels(stage)) plan.shapes.at(index_of(stage)) = plan.shape(Stage::gather);
  }
  return plan;
}

TEST_P(GpuTrimmer, PeelingKeepsEveryCycleAndEarnsItsRounds) {
  const Plan plan = peeling(plan_for(19), 24, 1U << 14);
  const auto trimmer = trimmer_for(plan);
  const auto reference = make_cpu_trimmer(19);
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

TEST_P(GpuTrimmer, TinyGraphIsPeeledDownToItsCycles) {
  const Keys keys = random_keys();
  EXPECT_EQ(sorted_survivors(*trimmer_for(peeling(plan_for(11), 12, 512)), keys, 400),
            sorted_survivors(*make_cpu_trimmer(11), keys, 400));
}

TEST_P(GpuTrimmer, OverflowOfTheWebIsCounted) {
  const Keys keys = random_keys();
  const auto trimmer = trimmer_for(peeling(plan_for(12), 10, 8));
  EXPECT_EQ(must(trimmer->trim(keys, 20, {})).dropped,
            sorted_survivors(*trimmer, keys, 10).size() - 8);
}

TEST_P(GpuTrimmer, TinyGraphAgreesInAWidePlan) {
  const Plan plan = plan_for(11, {}, 12, {.wide = 1});
  ASSERT_TRUE(plan.wide);
  expect_agreement(plan, 1);
}

TEST_P(GpuTrimmer, OverflowInAWidePlanIsCountedAndInventsNoEdge) {
  const Keys keys = random_keys();
  const auto whole_graph = sorted_survivors(*make_cpu_trimmer(16), keys, 0);
  const auto after_one_round = sorted_survivors(*make_cpu_trimmer(16), keys, 1);
  Plan plan = plan_for(16, {}, 12, {.wide = 1});
  WidePlan wide = must(plan.wide);
  wide.seeded = {144};
  wide.hashed = {16};
  plan.wide = wide;
  plan.tail = {16};
  auto survivors = must(trimmer_for(plan)->trim(keys, wide.narrow_from, {}));
  std::ranges::sort(survivors.edges);
  EXPECT_GT(survivors.dropped, 0);
  EXPECT_LT(survivors.dropped, whole_graph.size());
  EXPECT_TRUE(std::ranges::includes(after_one_round, survivors.edges));
}

TEST_P(GpuTrimmer, OverflowInTheTailIsCountedOnce) {
  Plan plan = plan_for(12);
  plan.tail = {4};
  const auto trimmer = trimmer_for(plan);
  const Keys keys = random_keys();
  const auto gathered = must(trimmer->trim(keys, plan.last_exact_round() + 1, {})).dropped;
  EXPECT_GT(gathered, 0);
  EXPECT_EQ(must(trimmer->trim(keys, plan.last_exact_round() + 2, {})).dropped, gathered);
}

TEST_P(GpuTrimmer, TinyGraphAgreesThroughEveryKernel) {
  expect_agreement(squeezed_plan(14, [](const Plan& any) { return any.lean_rounds > 0; }), 1);
  expect_agreement(plan_for(11), 1);
}

TEST_P(GpuTrimmer, OverflowIsCountedAndInventsNoEdge) {
  const Keys keys = random_keys();
  const auto whole_graph = sorted_survivors(*make_cpu_trimmer(12), keys, 0);
  const std::vector<std::function<Room&(Plan&)>> rooms{
      [](Plan& plan) -> Room& { return plan.split_rounds[0].seeded; },
      [](Plan& plan) -> Room& { return plan.split_rounds[0].fine; },
      [](Plan& plan) -> Room& { return plan.whole; },
      [](Plan& plan) -> Room& { return plan.tail; }};
  for (const auto& room_in : rooms) {
    Plan plan = plan_for(12);
    room_in(plan) = {&room_in == &rooms.back() ? 4U : 32U};
    const auto rounds = static_cast<unsigned>(plan.split_rounds.size()) + 1;
    auto survivors =
        must(trimmer_for(plan)->trim(keys, &room_in == &rooms.back() ? rounds : 1, {}));
    std::ranges::sort(survivors.edges);
    EXPECT_GT(survivors.dropped, 0);
    EXPECT_LT(survivors.dropped, whole_graph.size());
    EXPECT_TRUE(std::ranges::includes(whole_graph, survivors.edges));
  }
}

TEST_P(GpuTrimmer, TinyGraphRecoveryFindsTheFirstAndLastEdges) {
  const Keys keys = random_keys();
  std::set<std::uint32_t> wanted{edge_at(keys, 11, 0).u, edge_at(keys, 11, 2047).u};
  for (std::uint32_t node = 0; node < 2 * kRecoveryNodes; ++node) wanted.insert(3 * node);
  const std::vector nodes(wanted.begin(), wanted.end());
  auto found = trimmer_for(plan_for(11))->recover(keys, nodes).indices;
  std::ranges::sort(found);
  EXPECT_EQ(found, make_cpu_trimmer(11)->recover(keys, nodes).indices);
  EXPECT_THAT(found, testing::IsSupersetOf({0U, 2047U}));
}

TEST_P(GpuTrimmer, AnAbandonedGraphLeavesTheNextOneWhole) {
  constexpr unsigned kRounds = 12;
  for (const Tuning& tuning : {Tuning{}, Tuning{.wide = 1, .sieve_cell_edges = 16}}) {
    const auto trimmer = trimmer_for(plan_for(19, {}, kRounds, tuning));
    const Keys keys = random_keys();
    const auto expected = sorted_survivors(*trimmer, keys, kRounds);
    for (const auto delay : {0us, 200us, 5000us}) {
      const std::stop_source abandon;
      const std::jthread new_tip{[&] {
        std::this_thread::sleep_for(delay);
        abandon.request_stop();
      }};
      while (trimmer->trim(random_keys(), kRounds, abandon.get_token())) {
      }
      EXPECT_TRUE(sorted_survivors(*trimmer, keys, kRounds) == expected);
    }
  }
}

TEST_P(GpuTrimmer, ProfilesEveryStageWithTheEdgesThatItTook) {
  const Keys keys = random_keys();
  const auto after_one_round = sorted_survivors(*make_cpu_trimmer(19), keys, 1).size();
  for (const Tuning& tuning : {Tuning{}, Tuning{.wide = 1, .sieve_cell_edges = 16}}) {
    const auto stages = trimmer_for(plan_for(19, {}, 12, tuning))->profile(keys, 30);
    EXPECT_EQ(stages.front().hashes, edge_count(19));
    EXPECT_EQ(stages.at(2).hashes, after_one_round);
    EXPECT_EQ(stages.at(3).edges, after_one_round);
    EXPECT_THAT(stages.at(stages.size() - 2).name, testing::MatchesRegex("tail .*-30"));
  }
}

// A device that has less memory than it claims.
class Boaster final : public gpu::Device {
 public:
  Boaster(const gpu::DeviceInfo& info, std::uint64_t largest)
      : real_{gpu::open_device(info)}, largest_{largest} {}

  [[nodiscard]] const gpu::DeviceInfo& info() const override { return real_->info(); }
  [[nodiscard]] std::uint64_t free_bytes() const override { return real_->free_bytes(); }
  std::unique_ptr<gpu::Buffer> allocate(std::string_view label, std::uint64_t bytes) override {
    if (bytes > largest_) throw Error{Fault::out_of_memory, "no room for {}.", label};
    requested += bytes;
    return real_->allocate(label, bytes);
  }
  std::unique_ptr<gpu::PinnedMemory> pin(std::uint64_t bytes) override { return real_->pin(bytes); }
  std::unique_ptr<gpu::Stream> open_stream(gpu::Priority priority) override {
    return real_->open_stream(priority);
  }
  [[nodiscard]] std::string toolchain(bool line_info) const override {
    return real_->toolchain(line_info);
  }
  gpu::Binary compile(const gpu::KernelSource& source, bool line_info) override {
    return real_->compile(source, line_info);
  }
  std::unique_ptr<gpu::Kernel> load(const gpu::KernelSource& source,
                                    const std::string& image) override {
    return real_->load(source, image);
  }

  std::uint64_t requested = 0;

 private:
  std::unique_ptr<gpu::Device> real_;
  std::uint64_t largest_;
};

TEST_P(GpuTrimmer, StepsDownWhenAnAllocationFails) {
  const auto trimmer = open_trimmer(std::make_shared<Boaster>(device(), 2 * kMiB), options_for(19));
  const Keys keys = random_keys();
  EXPECT_LT(trimmer->memory_bytes(), 3 * kMiB);
  EXPECT_TRUE(std::ranges::includes(sorted_survivors(*trimmer, keys, 24),
                                    sorted_survivors(*make_cpu_trimmer(19), keys, 24)));
  EXPECT_THAT(error_of([&] {
                return open_trimmer(std::make_shared<Boaster>(device(), 9 * kKiB), options_for(19));
              }),
              HasSubstr("needs at least"));
}

TEST_P(GpuTrimmer, AllocatesNoMoreThanTheCap) {
  for (const std::uint64_t cap : {2 * kMiB, 64 * kMiB}) {
    const auto watched = std::make_shared<Boaster>(device(), kGiB);
    auto options = options_for(19);
    options.memory_cap = cap;
    const auto claimed = open_trimmer(watched, options)->memory_bytes();
    EXPECT_LE(watched->requested, claimed);
    EXPECT_LE(claimed, cap);
  }
}

}  // namespace
}  // namespace corella::test
