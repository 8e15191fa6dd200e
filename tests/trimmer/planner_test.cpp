#include <cmath>
#include <random>

#include "tests/fixtures.hpp"
#include "trimmer/schedule.hpp"
#include "trimmer/survival.hpp"

namespace corella::test {
namespace {

DeviceLimits card(std::uint64_t memory, std::uint32_t shared_kib = 99) {
  return {memory, memory, {shared_kib * 1024, 1024}, 60};
}

struct Extent {
  std::uint64_t begin;
  std::uint64_t end;
};

// The bytes of each part that a step may touch in a grid.
Extent extent_of(const kernels::Grid& grid, std::uint32_t first_line, std::uint32_t lines,
                 std::uint32_t first_cross, std::uint32_t crosses, const Plan& plan) {
  const auto start_of = [&](std::uint64_t line, std::uint64_t cross) {
    const auto number = (line * grid.line_stride) + (cross * grid.cross_stride) - grid.origin;
    return grid.offset + (number / plan.arena_parts * 6 * grid.capacity);
  };
  return {start_of(first_line, first_cross),
          start_of(first_line + lines - 1, first_cross + crosses - 1) +
              (std::uint64_t{6} * grid.capacity)};
}

void expect_within_arena_and_apart(const Step& step, const Plan& plan) {
  const auto& [in, out, alive_offset, first, lines, spread, round] = step.arguments;
  const std::uint32_t all = plan.geometry.lines();
  const std::uint32_t fines = plan.geometry.fines();
  EXPECT_GT(step.groups, 0);
  if (kernel_of(step.stage) == "seed") {
    EXPECT_LE(extent_of(out, 0, all, first, lines, plan).end, plan.store_bytes / plan.arena_parts);
  } else if (step.stage != Stage::strike && step.stage != Stage::gather) {
    const auto read =
        extent_of(in, first, lines, 0, kernel_of(step.stage) == "trim" ? fines : all, plan);
    const auto written =
        extent_of(out, first, lines, 0, step.stage == Stage::split ? fines : all, plan);
    EXPECT_LE(std::max(read.end, written.end),
              round <= plan.lean_rounds + 1 ? alive_offset : plan.part_bytes());
    EXPECT_TRUE(read.end <= written.begin || written.end <= read.begin) << "round " << round;
    EXPECT_LT(out.capacity, 1U << 20);
    EXPECT_EQ(out.offset % 32, 0);
  }
}

TEST(Planner, EveryPlanRespectsItsCapsAndItsArena) {
  std::mt19937_64 random{1};
  int planned = 0;
  for (int trial = 0; trial < 250 && !HasFailure(); ++trial) {
    const auto edge_bits = static_cast<unsigned>(kMinEdgeBits + (random() % 23));
    const double bytes_an_edge = std::exp2(std::uniform_real_distribution{-1.0, 5.0}(random));
    const auto memory =
        static_cast<std::uint64_t>(std::ldexp(bytes_an_edge, static_cast<int>(edge_bits))) +
        (40 * kKiB);
    const DeviceLimits limits{
        memory,
        memory / (1 + (random() % 4)),
        {static_cast<std::uint32_t>((32 + (random() % 196)) * kKiB), 256U << (random() % 3)},
        static_cast<std::uint32_t>(1 + (random() % 170))};
    Tuning tuning;
    for (const auto& knob : tuning_knobs()) {
      if (random() % 3 == 0) tuning.*knob.value = knob.choices[random() % knob.choices.size()];
    }
    SCOPED_TRACE(formatted("trial {}", trial));
    Plan plan;
    if (const auto error = error_of([&] { plan = make_plan(edge_bits, limits, tuning); });
        error != "no error") {
      EXPECT_THAT(error,
                  testing::AllOf(HasSubstr("out_of_memory"), testing::Not(HasSubstr("shared"))));
      continue;
    }
    ++planned;
    EXPECT_LE(plan.memory_bytes(), limits.memory_bytes);
    EXPECT_LE(std::max({plan.part_bytes(), plan.counts_bytes(), plan.survivor_bytes()}),
              limits.max_allocation_bytes);
    for (const Shape& shape : plan.shapes) {
      EXPECT_LE(shape.shared_bytes, limits.group.shared_bytes);
      EXPECT_LE(shape.threads, limits.group.threads);
    }
    for (const Step& step : schedule(plan, plan.rounds.fewest))
      expect_within_arena_and_apart(step, plan);
  }
  EXPECT_GT(planned, 150);
}

TEST(Planner, FitsC32AndC31OnTheCardsPeopleOwn) {
  for (const unsigned edge_bits : {31U, 32U}) {
    for (const std::uint32_t shared_kib : {32U, 48U, 64U, 99U, 227U}) {
      std::size_t more_memory_slices = 0;
      for (const std::uint64_t gib : {31U, 22U, 14U, 11U, 7U, 3U}) {
        const auto slices =
            make_plan(edge_bits, card(gib * kGiB, shared_kib), {}).exact_rounds[0].slices.size();
        EXPECT_GE(slices, std::exchange(more_memory_slices, slices));
      }
    }
  }
}

TEST(Planner, SpreadsTheArenaWhereOneAllocationIsAQuarterOfMemory) {
  auto limits = card(11 * kGiB);
  limits.max_allocation_bytes = 3 * kGiB;
  const Plan plan = make_plan(32, limits, {});
  EXPECT_EQ(plan.arena_parts, 4);
  EXPECT_GT(plan.memory_bytes(), 10 * kGiB);
}

TEST(Planner, SaysNeededAgainstFree) {
  EXPECT_THAT(
      error_of([] { return make_plan(32, card(512 * kMiB), {}); }),
      testing::ContainsRegex("needs at least 1\\.. GiB of device memory, and 512.0 MiB is free"));
  EXPECT_THAT(error_of([] { return make_plan(32, card(11 * kGiB, 8), {}); }),
              HasSubstr("Raise --shared-memory"));
}

TEST(Survival, PredictsAnExactTrimmerOnC32) {
  for (const auto& [rounds, edges] :
       {std::pair{1U, 2714881576.0}, {4U, 501414535.0}, {16U, 51563094.0}, {65U, 3744122.0}}) {
    EXPECT_NEAR(expected_edges(32, rounds) / edges, 1, 0.01);
    EXPECT_GT(room_for(32, rounds, 1, 1), edges);
  }
}

TEST(Tuning, TakesKnownNamesAndValuesOnly) {
  EXPECT_EQ(adjusted({}, " Lanes = 2, packet=8"), (Tuning{.lanes = 2, .packet = 8}));
  EXPECT_THAT(error_of([] { return adjusted({}, "lanes=9"); }), HasSubstr("Choose from 1, 2, 3"));
  EXPECT_THAT(error_of([] { return adjusted({}, "lanes"); }), HasSubstr("NAME=VALUE"));
}

}  // namespace
}  // namespace corella::test
