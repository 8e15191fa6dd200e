#include <cmath>
#include <random>
#include <set>

#include "gpu/imitation.hpp"
#include "tests/trimmer/footprint.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/planning/cost.hpp"

namespace corella::test {
namespace {

DeviceLimits card(std::uint64_t memory, std::uint32_t shared_kib = 99) {
  return {memory, memory, {shared_kib * 1024, 1024}, 60};
}

Extent bytes_of(const Region& region) { return {region.offset, region.end()}; }

void expect_live_regions_apart(const Arena& arena) {
  const auto& regions = arena.regions();
  for (auto one = regions.begin(); one != regions.end(); ++one) {
    EXPECT_LE(one->end(), arena.part_bytes());
    for (auto other = regions.begin(); other != one; ++other) {
      EXPECT_FALSE(one->lifetime.meets(other->lifetime) && bytes_of(*one).meets(bytes_of(*other)))
          << one->name << " and " << other->name;
    }
  }
}

// A hashed line lies within the seeded line that its group took before.
void expect_hashed_into_its_own_place(const Step& step, const Plan& plan) {
  const std::uint32_t columns = plan.geometry.lines();
  const std::uint32_t lines = std::get<WideOpening>(plan.opening).cuts * columns;
  const auto arguments = arguments_of<kernels::WideStep>(step);
  const auto& [in, out] = std::tie(arguments.in, arguments.out);
  EXPECT_LE(extent_of(out, 0, step.groups, 0, lines, plan).end, in.offset);
  EXPECT_LT(std::max(in.capacity, out.capacity), 1U << 15);
  for (std::uint32_t line = step.groups; line < lines; ++line) {
    const auto place = extent_of(in, line - step.groups, 1, 0, columns, plan);
    ASSERT_TRUE(place.holds(extent_of(out, line, 1, 0, lines, plan))) << line;
  }
}

// Only a sieve, wide_hash and relist write where they read.
void expect_within_live_regions(const Step& step, const Plan& plan) {
  const std::string_view kernel = plan.kernels.at(step.kernel).name;
  const Footprint footprint = footprint_of(step, plan);
  const auto is_live = [&](const Extent& extent) {
    return std::ranges::any_of(plan.arena.regions(), [&](const Region& region) {
      return region.lifetime.meets({footprint.moment, footprint.moment}) &&
             bytes_of(region).holds(extent);
    });
  };
  const auto where = [&] { return formatted("{} {}", kernel, step.round); };
  EXPECT_GT(step.groups, 0) << where();
  EXPECT_TRUE(std::ranges::all_of(footprint.read, is_live)) << where();
  EXPECT_TRUE(std::ranges::all_of(footprint.written, is_live)) << where();
  if (kernel == "wide_hash") return expect_hashed_into_its_own_place(step, plan);
  const bool sieves = kernel == "sieve" || kernel == "rename_nodes";
  for (const Extent& read : footprint.read) {
    for (const Extent& written : footprint.written) {
      const bool in_place =
          sieves && read == written && arguments_of<kernels::WideStep>(step).merged == 1;
      EXPECT_TRUE(in_place || !read.meets(written)) << where();
    }
  }
  if (sieves) {
    const auto on = arguments_of<kernels::WideStep>(step);
    EXPECT_NE(on.in.counts, on.out.counts) << where();
  } else if (kernel == "split" || kernel == "trim") {
    EXPECT_LT(grid_step_of(step).out.capacity, 1U << 20) << where();
    EXPECT_EQ(grid_step_of(step).out.offset % 32, 0) << where();
  }
}

// The last round's cells take the place of its lists, but only of those that have been read.
void expect_lists_kept_until_read(const std::vector<Step>& steps, const Plan& plan) {
  std::uint64_t written = 0;
  for (const Step& step : steps) {
    const std::string_view kernel = plan.kernels.at(step.kernel).name;
    if (kernel == "split_lists") {
      ASSERT_LE(written, footprint_of(step, plan).read.at(0).begin);
    } else if (kernel == "trim") {
      written = footprint_of(step, plan).written.at(0).end;
    }
  }
}

void expect_sound(const Plan& plan, const DeviceLimits& limits) {
  SCOPED_TRACE(plan.description());
  EXPECT_LE(plan.memory_bytes(), limits.memory_bytes);
  EXPECT_LE(std::max({plan.arena.part_bytes(), plan.counts_bytes(), plan.survivor_bytes()}),
            limits.max_allocation_bytes);
  for (const KernelRow& row : plan.kernels) {
    EXPECT_LE(row.shared_bytes(), limits.group.shared_bytes);
    EXPECT_LE(row.threads, limits.group.threads);
  }
  expect_live_regions_apart(plan.arena);
  const auto steps = plan.steps({plan.rounds.count, 42}, plan.workspaces);
  for (const Step& step : steps) expect_within_live_regions(step, plan);
  expect_lists_kept_until_read(steps, plan);
}

TEST(Planner, EveryPlanRespectsItsCapsAndKeepsItsLiveRegionsApart) {
  std::mt19937_64 random{1};
  std::array<int, std::variant_size_v<Opening>> checked{};
  for (int trial = 0; trial < 260 && !HasFailure(); ++trial) {
    const Family family = trial < 200 ? Family::cuckatoo : Family::cuckaroo;
    const auto edge_bits = static_cast<unsigned>(
        kMinEdgeBits + (random() % (max_edge_bits(family) + 1 - kMinEdgeBits)));
    const double bytes_an_edge = std::exp2(std::uniform_real_distribution{-1.0, 6.0}(random));
    const auto memory =
        static_cast<std::uint64_t>(std::ldexp(bytes_an_edge, static_cast<int>(edge_bits))) +
        (40 * kKiB);
    const DeviceLimits limits{
        memory,
        memory / (1 + (random() % 4)),
        {static_cast<std::uint32_t>((32 + (random() % 196)) * kKiB), 256U << (random() % 3)},
        static_cast<std::uint32_t>(1 + (random() % 170))};
    Tuning tuning{.wide = 1};
    for (const auto& knob : tuning_knobs()) {
      if (random() % 3 == 0) tuning.*knob.value = knob.choices[random() % knob.choices.size()];
    }
    SCOPED_TRACE(formatted("trial {}", trial));
    std::vector<Plan> plans;
    if (const auto error =
            error_of([&] { plans = all_plans({edge_bits, 42, family}, limits, tuning); });
        error != "no error") {
      EXPECT_THAT(error,
                  testing::AllOf(HasSubstr("out_of_memory"), testing::Not(HasSubstr("shared"))));
      continue;
    }
    // The best of each opening.
    for (std::set<std::size_t> seen; const Plan& plan : plans) {
      if (!seen.insert(plan.opening.index()).second) continue;
      expect_sound(plan, limits);
      ++checked.at(plan.opening.index());
    }
  }
  EXPECT_THAT(checked, testing::Each(testing::Gt(10)));
}

TEST(Planner, SeedsOnADatacentreCardWhoseDriverTellsNoBandwidth) {
  const gpu::DeviceInfo card{.is_gpu = true,
                             .memory_bytes = 79 * kGiB,
                             .max_allocation_bytes = 20 * kGiB,
                             .shared_memory_bytes = 48 * 1024,
                             .max_group_threads = 1024,
                             .multiprocessors = 132};
  const Plan plan = make_plan({32}, limits_of(card, card.memory_bytes, {}), default_tuning(card));
  EXPECT_THAT(plan.description(), HasSubstr("seeded"));
}

TEST(Planner, FitsC32AndC31OnTheCardsPeopleOwnAndGainsFromMoreMemory) {
  for (const unsigned edge_bits : {31U, 32U}) {
    for (const std::uint32_t shared_kib : {32U, 48U, 64U, 99U, 227U}) {
      double with_more_memory = 0;
      for (const std::uint64_t gib : {31U, 22U, 14U, 11U, 7U, 5U, 3U}) {
        const auto limits = card(gib * kGiB, shared_kib);
        const Plan plan = make_plan({edge_bits}, limits, {});
        expect_sound(plan, limits);
        const double seconds = seconds_for(plan.steps({plan.rounds.count, 42}), plan, limits);
        // A second workspace is worth 3% that this time leaves out.
        EXPECT_GE(seconds, 0.97 * std::exchange(with_more_memory, seconds));
      }
    }
  }
}

TEST(Planner, FitsAndScreensCR29FromThreeGiBWithAnySharedMemory) {
  const auto slices_of = [](const Plan& plan) {
    const auto& tiled = std::get<TiledOpening>(plan.opening);
    return divide_up(tiled.cuts, tiled.slice_cuts);
  };
  for (const std::uint32_t shared_kib : {32U, 48U, 64U, 99U, 227U}) {
    for (const auto& [gib, slices] : {std::pair{11U, 1U}, {7U, 1U}, {4U, 2U}, {3U, 3U}}) {
      const auto limits = card(gib * kGiB, shared_kib);
      const Plan plan = make_plan(Puzzle::cuckaroo(29), limits, {});
      expect_sound(plan, limits);
      EXPECT_TRUE(plan.later.screen) << shared_kib;
      // The many cuts of 32 KiB are less even, and take a little more memory.
      EXPECT_EQ(slices_of(plan), shared_kib == 32 && gib == 3 ? 4 : slices) << shared_kib;
    }
  }
  EXPECT_EQ(slices_of(make_plan(Puzzle::cuckaroo(29), card(5 * kGiB), {})), 1);
  EXPECT_THAT(error_of([] { return make_plan(Puzzle::cuckaroo(29), card(2 * kGiB), {}); }),
              HasSubstr("CR29 needs at least 2.8 GiB"));
}

TEST(Planner, PostsOnEveryGeForceCardWithThreeToFifteenGiB) {
  for (const auto* architecture : {"sm_75", "sm_86", "sm_89"}) {
    const auto geforce = gpu::imitating(h100(), architecture);
    for (const std::uint64_t gib : {15U, 11U, 7U, 3U}) {
      const Plan plan = make_plan({32}, limits_of(geforce, 79 * kGiB, {.memory_cap = gib * kGiB}),
                                  default_tuning(geforce));
      EXPECT_TRUE(std::holds_alternative<PostedOpening>(plan.opening))
          << architecture << " " << gib;
    }
  }
}

TEST(Planner, ScreensC32AtEverySizeUnlessItsRoundsAreFixed) {
  const auto geforce = gpu::imitating(h100(), "sm_89");
  for (std::uint64_t gib = 3; gib <= 32; ++gib) {
    const auto limits = limits_of(geforce, 79 * kGiB, {.memory_cap = gib * kGiB});
    const Plan plan = make_plan({32}, limits, default_tuning(geforce));
    EXPECT_TRUE(plan.later.screen) << gib;
    expect_sound(plan, limits);
  }
  EXPECT_FALSE(make_plan({32}, card(11 * kGiB), {}, 100).later.screen);
  EXPECT_FALSE(make_plan({32}, card(11 * kGiB), {.screen = 0}).later.screen);
}

TEST(Planner, SpendsHashesWhereBandwidthIsScarce) {
  const auto totals_with = [](double bytes_per_cycle) {
    auto limits = card(40 * kGiB);
    limits.bytes_per_cycle = bytes_per_cycle;
    const Plan plan = make_plan({32}, limits, {});
    Cost total;
    for (const Step& step : plan.steps({plan.rounds.count, 42})) {
      const Cost cost =
          cost_of(step, plan, [&](unsigned round) { return plan.survival.mean_after(round - 1); });
      total.bytes += cost.bytes;
      total.hashes += cost.hashes;
    }
    return total;
  };
  EXPECT_LT(totals_with(1).bytes, totals_with(13).bytes);
  EXPECT_GT(totals_with(1).hashes, totals_with(13).hashes);
}

// A display driver resets a card after a launch of about 2 s.
TEST(Planner, KeepsEveryLaunchShortOnACardSixTimesSlowerThanAnH100) {
  for (const std::uint64_t gib : {31U, 11U, 5U, 3U}) {
    auto limits = limits_of(gpu::imitating(h100(), "sm_89"), gib * kGiB, {});
    limits.multiprocessors = 22;
    const Plan plan = make_plan({32}, limits, {});
    for (const Step& step : plan.steps({plan.rounds.count, 42})) {
      EXPECT_LT(seconds_for({&step, 1}, plan, limits), 0.5) << plan.kernels[step.kernel].name;
    }
  }
}

TEST(Planner, GoesWideWithAsManyWorkspacesAsFitAndOnlyWhereTheRingsDo) {
  const auto plan_on = [](std::uint64_t gib, std::uint32_t shared_kib) {
    const TrimmerOptions caps{.memory_cap = gib * kGiB, .shared_memory_cap = shared_kib * kKiB};
    return make_plan({32}, limits_of(h100(), 79 * kGiB, caps), default_tuning(h100()));
  };
  const auto is_wide = [](const Plan& plan) {
    return std::holds_alternative<WideOpening>(plan.opening);
  };
  for (const auto& [gib, workspaces] : {std::pair{78U, 2U}, {40U, 1U}}) {
    const Plan plan = plan_on(gib, 227);
    ASSERT_TRUE(is_wide(plan));
    EXPECT_EQ(plan.workspaces, workspaces);
    expect_sound(plan, card(gib * kGiB, 227));
  }
  EXPECT_FALSE(is_wide(plan_on(22, 227)));
  EXPECT_FALSE(is_wide(plan_on(78, 163)));
}

TEST(Planner, GivesEveryBloomFilterFourBitsAnEdgeWhateverTheTuning) {
  for (const unsigned wide : {0U, 1U}) {
    const Tuning stingy{.wide = wide, .tail_filter_kib = 16, .tail_bits_per_edge = 2};
    const Plan plan = make_plan({32}, card(78 * kGiB, 227), stingy);
    for (const Step& step : plan.steps({plan.rounds.count, 42})) {
      const KernelRow& row = plan.kernels[step.kernel];
      if (row.name != "tail") continue;
      EXPECT_GE(32.0 * row.constant("FILTER_WORDS") * step.groups,
                4 * plan.survival.mean_after(step.round - 1));
    }
  }
}

TEST(Planner, SpreadsTheArenaWhereOneAllocationIsAQuarterOfMemory) {
  auto limits = card(11 * kGiB);
  limits.max_allocation_bytes = 3 * kGiB;
  const Plan plan = make_plan({32}, limits, {});
  EXPECT_EQ(plan.arena.parts(), 4);
  EXPECT_GT(plan.memory_bytes(), 8 * kGiB);
}

// As under rusticl.
TEST(Planner, UsesALargeCardInSpiteOfSmallAllocations) {
  auto limits = card(15 * kGiB, 64);
  limits.max_allocation_bytes = 2 * kGiB;
  const Plan plan = make_plan({32}, limits, {});
  EXPECT_GT(plan.memory_bytes(), 10 * kGiB);
  expect_sound(plan, limits);
}

TEST(Planner, CanPostAndScreenWithEachLocalMemoryOfOpenCl) {
  for (const std::uint32_t kib : {32U, 48U, 64U}) {
    const auto limits = card(7 * kGiB, kib);
    auto plans = all_plans({32}, limits, {});
    std::erase_if(plans, [](const Plan& plan) { return !plan.later.screen; });
    expect_sound(must(best_with<PostedOpening>(plans)), limits);
  }
}

TEST(Planner, PostsAgainstTheTuningWhereNothingElseFits) {
  const auto posts = [](std::uint64_t gib) {
    return std::holds_alternative<PostedOpening>(
        make_plan({32}, card(gib * kGiB), {.posted = 0}).opening);
  };
  EXPECT_FALSE(posts(40));
  EXPECT_TRUE(posts(11));
}

TEST(Planner, SaysNeededAgainstFree) {
  EXPECT_THAT(
      error_of([] { return make_plan({32}, card(512 * kMiB), {}); }),
      testing::ContainsRegex("needs at least 1\\.. GiB of device memory, and 512.0 MiB is free"));
  EXPECT_THAT(error_of([] { return make_plan({32}, card(11 * kGiB, 8), {}); }),
              HasSubstr("Raise --shared-memory"));
}

TEST(Survival, PredictsAnExactTrimmerOnC32) {
  for (const auto& [rounds, edges] :
       {std::pair{1U, 2714881576.0}, {4U, 501414535.0}, {16U, 51563094.0}, {65U, 3744122.0}}) {
    EXPECT_NEAR(Survival{32}.mean_after(rounds) / edges, 1, 0.01);
    EXPECT_GT(Survival{32}.room_after(rounds, 1), edges);
  }
}

}  // namespace
}  // namespace corella::test
