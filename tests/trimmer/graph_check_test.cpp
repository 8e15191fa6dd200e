#include "trimmer/graph_check.hpp"

#include "tests/gpu/tampered_device.hpp"
#include "tests/trimmer/footprint.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella::test {
namespace {

constexpr std::uint32_t kLossPeriod = 200;

// What one launch has left, as a sick card damages it.
struct Damage {
  // Buckets lose their last entries, a quad at a time.
  void shorten(const kernels::Grid& grid, std::uint32_t first_line, std::uint32_t lines,
               std::uint32_t columns) {
    for (std::uint32_t bucket = 0; bucket < lines * columns; ++bucket) {
      std::uint32_t* const count =
          &counts[grid.counts + ((first_line + (bucket / columns)) * grid.count_line_stride) +
                  (bucket % columns * grid.count_column_stride)];
      seen += *count + (grid.loose_counts > 0 ? count[grid.loose_counts] : 0);
      for (; seen >= 4 * kLossPeriod && *count >= 4; seen -= 4 * kLossPeriod) *count -= 4;
    }
  }

  template <class Word>
  void change_every(std::uint64_t period, const Extent& extent, Word keep, Word set) const {
    auto* const words = reinterpret_cast<Word*>(arena.data());
    for (auto i = extent.begin / sizeof(Word); i < extent.end / sizeof(Word); i += period)
      words[i] = (words[i] & keep) | set;
  }

  void lose_one_edge_in_200(const Step& step, const Plan& plan) {
    const KernelRow& row = plan.kernels[step.kernel];
    const auto written = footprint_of(step, plan).written;
    if (row.name == "post") return change_every<std::uint16_t>(kLossPeriod + 1, written[0], 0, 0);
    if (row.name == "judge")
      return change_every<std::uint8_t>(kLossPeriod / 8, written[0], 0xff, 1);
    if (row.name == "deposit")
      return change_every<std::uint8_t>(kLossPeriod / 8, written[0], 0xfe, 0);
    if (row.name.ends_with("list") || row.name == "collect") return damage_lists(step, plan);
    if (row.name == "peel_link") {
      const auto tables = grid_step_of(step).out;
      return change_every<std::uint32_t>(
          2ULL * kLossPeriod,
          {tables.offset + (32ULL * (tables.capacity + (tables.capacity / 4))), written[0].end}, 0,
          0);
    }
    damage_buckets(step, plan);
  }

  void damage_lists(const Step& step, const Plan& plan) const {
    kernels::Lists lists{};
    std::memcpy(&lists, step.arguments.data(), sizeof lists);
    const Extent lines = footprint_of(step, plan).written[0];
    for (auto line = lines.begin; line < lines.end; line += 17ULL * lists.line_stride) {
      const std::uint64_t tags = line + (16ULL * lists.line_stride);
      if (plan.kernels[step.kernel].name != "collect") {
        // An edge that is not listed lives on. Its partner dies if it has no other, as 37% have
        // not.
        change_every<std::uint16_t>((kLossPeriod * 37 / 100) + 1, {line, tags}, 0, 0);
      } else {
        change_every<std::uint8_t>(kLossPeriod / 8, {tags, tags + lists.line_stride}, 0xff, 1);
      }
    }
  }

  void damage_buckets(const Step& step, const Plan& plan) {
    const KernelRow& row = plan.kernels[step.kernel];
    const std::uint32_t lines = row.geometry.lines();
    const std::uint32_t fines = row.geometry.fines();
    const auto some = static_cast<std::uint32_t>(step.share * lines);
    if (row.name == "split_lists") {
      const auto on = arguments_of<kernels::SplitListsStep>(step);
      shorten(on.out, on.first_line, some, row.geometry.fines());
    } else if (row.file.find("/screen/") != std::string_view::npos) {
      const auto on = arguments_of<kernels::ScreenStep>(step);
      shorten({.counts = on.sizes, .count_column_stride = 1}, 0, 1, row.geometry.fine_buckets());
    } else if (row.file.find("/tiled/") != std::string_view::npos) {
      const bool splits = row.name == "tiled_split";
      shorten(arguments_of<kernels::TiledStep>(step).out, 0, splits ? lines : 1,
              splits ? fines : row.constant("BINS"));
    } else if (row.file.find("/wide/") != std::string_view::npos) {
      const std::uint32_t wide = std::get<WideOpening>(plan.opening).cuts * lines;
      const auto on = arguments_of<kernels::WideStep>(step);
      shorten(on.out, 0, row.name == "wide_seed" ? lines : wide,
              on.columns > 0 ? on.columns : wide);
    } else {
      const auto on = grid_step_of(step);
      shorten(on.out, on.first_line, some, row.name == "split" ? fines : lines);
    }
  }

  std::span<std::uint32_t> counts;
  std::span<std::byte> arena;
  std::uint32_t seen = 0;
};

class SickCard : public OnGpu {
 protected:
  // The smallest graph whose counts vary less than the loss; real ones vary a tenth as much.
  static constexpr unsigned kBits = 22;

  // A stage is a kernel's launches in one round, or in every round if that is 0.
  void expect_fault(const Plan& plan, unsigned cycle_length,
                    const std::vector<std::pair<std::string_view, unsigned>>& stages) {
    const auto card = std::make_shared<TamperedDevice>(device());
    const auto counts = card->pin(plan.counts_bytes());
    const auto arena = card->pin(plan.arena_bytes());
    const Goal goal{plan.rounds.count, cycle_length};
    const auto steps = plan.steps(goal);
    for (const auto& stage : stages) {
      const auto trimmer = make_gpu_trimmer(card, plan, options_for({}).compile);
      std::size_t launches = 0;
      card->around_launch = [&](gpu::Stream& stream, const std::function<void()>& launch) {
        launch();
        const Step& step = steps[launches++ % steps.size()];
        const auto& [kernel, round] = stage;
        if (plan.kernels[step.kernel].name != kernel || (round > 0 && step.round != round)) return;
        if (step.kernel == (plan.later.screen ? plan.later.screen->join_paths : steps.size()))
          return;
        stream.download(card->newest("bucket counts"), counts->bytes());
        stream.download(card->newest("edge buckets"), arena->bytes());
        stream.finish();
        Damage{counts->as<std::uint32_t>(), arena->bytes()}.lose_one_edge_in_200(step, plan);
        stream.upload(counts->bytes(), card->newest("bucket counts"));
        stream.upload(arena->bytes(), card->newest("edge buckets"));
        stream.finish();
      };
      EXPECT_THAT(error_of([&] {
                    for (int graph = 0; graph < 10; ++graph)
                      std::ignore = trimmer->trim(random_keys(), goal, {});
                  }),
                  testing::AllOf(testing::StartsWith("device: "), HasSubstr("loses cycles"),
                                 HasSubstr("overclocking")))
          << stage.first;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(On, SickCard, gpu_back_ends(), OnDevice::kind_of);

TEST_P(SickCard, ThatLosesOneEdgeIn200OfAPostedPlanFailsWithinTenGraphs) {
  const Plan plan = screened_plan({kBits}, {.lean_rounds = 1, .workspaces = 1});
  expect_fault(plan, 42,
               {{"list", 1},
                {"post", 1},
                {"judge", 1},
                {"collect", 1},
                {"relist", 2},
                {"split_lists", 2},
                {"trim", 2},
                {"split", 3},
                {"join", 0}});
  expect_fault(peeling(plan, 20, 1 << 16), 0, {{"tail", 0}, {"peel_link", 0}});
}

TEST_P(SickCard, ThatLosesOneEdgeIn200OfAnotherOpeningFailsWithinTenGraphs) {
  expect_fault(sliced_plan(kBits), 0, {{"deposit", 1}});
  expect_fault(plan_for({kBits}), 0, {{"seed", 1}});
  expect_fault(wide_plan(kBits, {.workspaces = 1}), 0,
               {{"wide_seed", 1}, {"sieve", 1}, {"wide_hash", 1}, {"rename_nodes", 0}});
}

TEST_P(SickCard, ThatLosesOneEdgeIn200OfCuckarooFailsWithinTenGraphs) {
  expect_fault(
      screened_plan(Puzzle::cuckaroo(kBits + 1), {.workspaces = 1, .tile_rounds = 3}, true), 42,
      {{"tiled_seed", 1}, {"tiled_trim", 2}, {"tiled_split", 3}, {"splice", 0}});
}

class SoundCard : public OnGpu {};

INSTANTIATE_TEST_SUITE_P(On, SoundCard, gpu_back_ends(), OnDevice::kind_of);

TEST_P(SoundCard, RaisesNoAlarm) {
  const bool all = device().is_gpu || std::getenv("CORELLA_ALL_CYCLES") != nullptr;
  for (const Plan& plan : {screened_plan({14}), screened_plan(Puzzle::cuckaroo(14), {}, true)}) {
    const auto trimmer = trimmer_for(plan);
    EXPECT_EQ(error_of([&] {
                for (int graph = 0; graph < (all ? 10'000 : 200); ++graph)
                  std::ignore = trimmer->trim(random_keys(), {24, 42}, {});
              }),
              "no error");
  }
}

TEST_P(SoundCard, RaisesNoAlarmWhereProofsAreLong) {
  const auto trimmer = trimmer_for(screened_plan({14}));
  for (int graph = 0; graph < 20; ++graph)
    EXPECT_EQ(must(trimmer->trim(random_keys(), {24, 254}, {})).short_cycles.expected, 0);
}

// Every count is as it should be, but for the screen's cycles.
TEST(GraphCheck, NoticesALackOfShortCyclesInMinutesAndNeverAFullNumber) {
  const Plan plan = make_plan({32}, {11 * kGiB, 11 * kGiB, {99 * 1024, 1024}, 60}, {});
  std::vector<std::uint32_t> tally(kernels::kTallyWords);
  const unsigned screened = must(plan.later.screen).round;
  for (unsigned round = 1; round < screened; ++round)
    tally[kernels::kTallyEntering + round + 1] =
        static_cast<std::uint32_t>(plan.survival.mean_after(round));
  tally[kernels::kTallyJoined] = static_cast<std::uint32_t>(plan.survival.mean_after(screened));
  const auto graphs_until_fault = [&](double share) {
    GraphCheck check{plan};
    std::mt19937 random{1};
    std::poisson_distribution<std::uint32_t> cycles{share * 1.8};
    std::uint64_t graph = 0;
    do {
      tally[kernels::kTallyShortCycles] = cycles(random);
      ++graph;
    } while (graph < 100'000 && !check.fault_in({graph}, {512, 42}, tally));
    return graph;
  };
  EXPECT_LT(graphs_until_fault(0.01), 60);
  EXPECT_LT(graphs_until_fault(0.5), 250);
  EXPECT_EQ(graphs_until_fault(1), 100'000);
}

}  // namespace
}  // namespace corella::test
