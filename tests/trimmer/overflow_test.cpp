#include <algorithm>
#include <cstring>

#include "pow/keys.hpp"
#include "support/overloaded.hpp"
#include "tests/gpu/tampered_device.hpp"
#include "tests/trimmer/footprint.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella::test {
namespace {

// Every bucket is cut down, so each has its old neighbourhood to spill into.
Plan cramped(Plan plan, std::uint32_t entries) {
  std::visit(Overloaded{[&](SeededOpening& seeded) {
                          seeded.seeded.room = seeded.trimming.splitting.fine.room = {entries};
                          seeded.whole = {16};
                        },
                        [&](PostedOpening& posted) {
                          for (auto& round : posted.rounds) {
                            for (auto& slice : round.slices) slice.lists.room = 32;
                            round.mail.spills.room = {16};
                          }
                          posted.trimming.splitting.fine.room = {entries};
                          posted.whole = {16};
                        },
                        [](WideOpening& wide) {
                          wide.seeded = {9 * 16};
                          wide.hashed = {16};
                          wide.half_merged.room = wide.merged.room = {16};
                        },
                        [&](TiledOpening& tiled) {
                          tiled.seeded.room = {entries};
                          for (auto& round : tiled.rounds) round.out.room = {16};
                        }},
             plan.opening);
  for (auto& round : plan.later.split_rounds) round.splitting.fine.room = {entries};
  plan.later.tail_room = {4};
  return plan;
}

class Overflow : public OnGpu {
 protected:
  // Compares the arena before and after every launch.
  Survivors contained_survivors(const Plan& plan, const Keys& keys, const Goal& goal) {
    const auto watched = std::make_shared<TamperedDevice>(device());
    const auto trimmer = make_gpu_trimmer(watched, plan, options_for({}).compile);
    const auto steps = plan.steps(goal);
    const auto before = watched->pin(plan.arena_bytes());
    const auto after = watched->pin(plan.arena_bytes());
    std::size_t launches = 0;
    watched->around_launch = [&](gpu::Stream& stream, const std::function<void()>& launch) {
      // No kernel may trust what it has not written.
      if (launches == 0) stream.fill(watched->newest("edge buckets"), plan.arena_bytes(), ~0U);
      stream.download(watched->newest("edge buckets"), before->bytes());
      launch();
      stream.download(watched->newest("edge buckets"), after->bytes());
      stream.finish();
      const Step& step = steps.at(launches++);
      // The tests are unoptimised, and the algorithms would then go byte by byte.
      for (const auto& [begin, end] : footprint_of(step, plan).written)
        std::memcpy(before->bytes().data() + begin, after->bytes().data() + begin, end - begin);
      EXPECT_EQ(std::memcmp(before->bytes().data(), after->bytes().data(), plan.arena_bytes()), 0)
          << plan.kernels[step.kernel].name << " " << step.round;
    };
    auto survivors = must(trimmer->trim(keys, goal, {}));
    std::ranges::sort(survivors.edges);
    EXPECT_EQ(launches, steps.size());
    return survivors;
  }

  void expect_contained(const Plan& plan, unsigned rounds) {
    const Keys keys = random_keys();
    const auto survivors = contained_survivors(plan, keys, {rounds});
    EXPECT_GT(survivors.dropped, 0);
    EXPECT_TRUE(std::ranges::includes(
        sorted_survivors(*make_cpu_trimmer(plan.geometry.puzzle()), keys, 0), survivors.edges));
  }
};
INSTANTIATE_TEST_SUITE_P(On, Overflow, gpu_back_ends(), OnDevice::kind_of);

TEST_P(Overflow, NeverWritesOutsideTheGridThatItFills) {
  for (const std::uint32_t entries : {16U, 64U}) {
    expect_contained(cramped(plan_for({12}), entries), 8);
  }
  expect_contained(cramped(wide_plan(16), 16), 14);
  expect_contained(cramped(sliced_plan(), 16), 8);
  expect_contained(cramped(posted_plan(12), 16), 8);
  expect_contained(peeling(plan_for({12}), 10, 8), 20);
}

TEST_P(Overflow, InATiledPlanIsCountedAndInventsNoEdge) {
  expect_contained(cramped(tiled_plan(), 112), 8);
  Plan splitting = screened_plan(Puzzle::cuckaroo(11), {}, true);
  std::get<TiledOpening>(splitting.opening).rounds.back().out.room =
      splitting.later.split_rounds[0].splitting.fine.room = {8};
  expect_contained(splitting, splitting.later.first_round);
  for (const std::string_view kernel : {"tiled_seed", "tiled_trim", "tiled_split"}) {
    Plan plan = screened_plan(Puzzle::cuckaroo(11), {}, true);
    for (KernelRow& row : plan.kernels) {
      if (row.name == kernel) row.define("STAGING", 32);
    }
    expect_contained(plan, plan.later.first_round);
  }
}

TEST_P(Overflow, OfTheSeededCutsIsCountedToTheEdge) {
  Plan plan = tiled_plan();
  auto& tiled = std::get<TiledOpening>(plan.opening);
  tiled.seeded.room = {64};
  EXPECT_EQ(must(trimmer_for(plan)->trim(random_keys(), {3}, {})).dropped,
            edge_count(11) - (std::uint64_t{64} * tiled.cuts));
}

TEST_P(Overflow, OfTheListForTheHostIsCounted) {
  const Keys keys = random_keys();
  const auto all = sorted_survivors(*make_cpu_trimmer({12}), keys, 1).size();
  Plan plan = plan_for({12});
  plan.rounds.count = 20;  // which sizes the list
  const auto survivors = must(trimmer_for(plan)->trim(keys, {1}, {}));
  EXPECT_GT(survivors.dropped, 0);
  EXPECT_EQ(survivors.edges.size() + survivors.dropped, all);
}

TEST_P(Overflow, OfThePeelingTablesIsCounted) {
  const Keys keys = random_keys();
  const auto trimmer = trimmer_for(peeling(plan_for({12}), 10, 8));
  EXPECT_EQ(must(trimmer->trim(keys, {20}, {})).dropped,
            sorted_survivors(*trimmer, keys, 10).size() - 8);
}

TEST_P(Overflow, InAWidePlanIsCountedAndInventsNoEdge) {
  const Keys keys = random_keys();
  const auto whole_graph = sorted_survivors(*make_cpu_trimmer({16}), keys, 0);
  const auto after_one_round = sorted_survivors(*make_cpu_trimmer({16}), keys, 1);
  auto survivors = must(trimmer_for(cramped(wide_plan(16), 16))->trim(keys, {8}, {}));
  std::ranges::sort(survivors.edges);
  EXPECT_GT(survivors.dropped, 0);
  EXPECT_LT(survivors.dropped, whole_graph.size());
  EXPECT_TRUE(std::ranges::includes(after_one_round, survivors.edges));
}

TEST_P(Overflow, OfTheNamesIsCountedAndInventsNoEdge) {
  Plan plan = wide_plan(16);
  const Naming& naming = std::get<WideOpening>(plan.opening).naming;
  // The same bits name one fine bucket, which is too small.
  for (const KernelId id : {naming.rename, naming.restore})
    plan.kernels[id].define("NAME_FINES", 1);
  expect_contained(plan, 8);
}

TEST_P(Overflow, OfEachRoomOfAPostedRoundIsCounted) {
  const auto constant = [](std::string_view name, std::uint32_t value) {
    return [=](Plan& plan) {
      for (KernelRow& row : plan.kernels) {
        if (std::ranges::count(row.constants, name, &kernels::Constants::value_type::first) > 0)
          row.define(name, value);
      }
    };
  };
  const auto first_round = [](Plan& plan) -> auto& {
    return std::get<PostedOpening>(plan.opening).rounds[0];
  };
  const auto second_lists = [](Plan& plan) -> auto& {
    return std::get<PostedOpening>(plan.opening).rounds[1].slices[0].lists;
  };
  int tried = 0;
  for (const auto& cramp : std::vector<std::function<void(Plan&)>>{
           constant("WAITING_ROOM", 16), constant("QUEUE_ROOM", 16),
           [&](Plan& plan) {
             constant("PLACES", 16)(plan);
             constant("SPILLS", 32)(plan);
           },
           [&](Plan& plan) {
             second_lists(plan).lead = first_round(plan).slices[0].lists.lead - 8;
           },
           [&](Plan& plan) { first_round(plan).slices[0].lists.room = 8; },
           [&](Plan& plan) { first_round(plan).mail.spills.room = {0}; }}) {
    Plan plan = posted_plan(12, {.lean_rounds = 1, .envelope_notes = 24});
    cramp(plan);
    EXPECT_GT(must(trimmer_for(plan)->trim(random_keys(), {2}, {})).dropped, 0) << tried;
    ++tried;
  }
}

TEST_P(Overflow, InTheScreenCostsNoEdge) {
  for (const auto& [puzzle, room] :
       {std::pair{Puzzle{11}, "MATCHES"}, {Puzzle::cuckaroo(11), "BRANCHES"}}) {
    const Plan roomy = screened_plan(puzzle);
    const Goal goal{roomy.rounds.count, 12};
    const Keys keys = default_keys(
        puzzle.family, puzzle.family == Family::cuckatoo ? 462 : 13);  // which have a cycle of 42
    ASSERT_THAT(must(trimmer_for(roomy)->trim(keys, goal, {})).edges, testing::IsEmpty());
    const auto unscreened = sorted_survivors(*trimmer_for(roomy), keys, goal.rounds);
    ASSERT_THAT(unscreened, testing::Not(testing::IsEmpty()));
    const std::vector<std::function<void(Plan&, Screen&)>> cramps{
        [](Plan&, Screen& screen) { screen.splitting.fine.room = {16}; },
        [](Plan&, Screen& screen) { screen.own_capacity = 4; },
        [](Plan&, Screen& screen) { screen.relay_capacity = 1; },
        [](Plan& plan, Screen& screen) {
          for (const KernelId id : {screen.join_edges, screen.join_paths})
            plan.kernels[id].define("RELAY_TIERS", 1);
        },
        [name = room](Plan& plan, Screen& screen) {
          plan.kernels[screen.join_edges].define(name, 4);
        }};
    for (const auto& cramp : cramps) {
      Plan plan = roomy;
      Screen screen = must(plan.later.screen);
      cramp(plan, screen);
      plan.later.screen = screen;
      const auto survivors = contained_survivors(plan, keys, goal);
      EXPECT_EQ(survivors.edges, unscreened);
      EXPECT_EQ(survivors.dropped, 0);
    }
  }
}

TEST_P(Overflow, InTheTailIsCountedOnce) {
  Plan plan = plan_for({12});
  plan.later.tail_room = {4};
  const auto trimmer = trimmer_for(plan);
  const Keys keys = random_keys();
  const auto gathered = must(trimmer->trim(keys, {plan.last_exact_round + 1}, {})).dropped;
  EXPECT_GT(gathered, 0);
  EXPECT_EQ(must(trimmer->trim(keys, {plan.last_exact_round + 2}, {})).dropped, gathered);
}

TEST_P(Overflow, IsCountedAndInventsNoEdge) {
  const Keys keys = random_keys();
  const auto whole_graph = sorted_survivors(*make_cpu_trimmer({12}), keys, 0);
  const auto seeded = [](Plan& plan) -> auto& { return std::get<SeededOpening>(plan.opening); };
  const std::vector<std::function<Room&(Plan&)>> rooms{
      [&](Plan& plan) -> Room& { return seeded(plan).seeded.room; },
      [&](Plan& plan) -> Room& { return seeded(plan).trimming.splitting.fine.room; },
      [&](Plan& plan) -> Room& { return seeded(plan).whole; },
      [](Plan& plan) -> Room& { return plan.later.tail_room; }};
  for (const auto& room_in : rooms) {
    Plan plan = plan_for({12});
    room_in(plan) = {&room_in == &rooms.back() ? 4U : 32U};
    const unsigned rounds = plan.later.first_tail_round;
    auto survivors =
        must(trimmer_for(plan)->trim(keys, {&room_in == &rooms.back() ? rounds : 1}, {}));
    std::ranges::sort(survivors.edges);
    EXPECT_GT(survivors.dropped, 0);
    EXPECT_LT(survivors.dropped, whole_graph.size());
    EXPECT_TRUE(std::ranges::includes(whole_graph, survivors.edges));
  }
}

}  // namespace
}  // namespace corella::test
