#include <algorithm>

#include "solver/tuner.hpp"
#include "support/files.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

gpu::DeviceInfo card_named(const std::string& name, const std::string& architecture = "sm_89") {
  return {.id = parse_device("cuda:0"),
          .name = name,
          .architecture = architecture,
          .shared_memory_bytes = 99 * kKiB};
}

TEST(Tuning, TakesKnownNamesAndValuesOnly) {
  EXPECT_EQ(adjusted({}, " Lanes = 2, packet=8"), (Tuning{.workspaces = 2, .packet = 8}));
  EXPECT_EQ(differences({}, {.workspaces = 2, .packet = 8}), "lanes=2,packet=8");
  EXPECT_THAT(error_of([] { return adjusted({}, "lanes=9"); }),
              HasSubstr("Choose from 0, 1, 2, 3"));
  EXPECT_THAT(error_of([] { return adjusted({}, "lanes"); }), HasSubstr("NAME=VALUE"));
}

TEST(Tuning, DefaultsFollowACardsLimitsAndNotItsName) {
  gpu::DeviceInfo successor = h100();
  successor.architecture = "sm_100";
  EXPECT_EQ(default_tuning(successor), default_tuning(h100()));
  EXPECT_EQ(default_tuning(card_named("any", "sm_120")), default_tuning(card_named("any")));
}

TEST(Tuning, EveryArchitectureHasDefaultsThatTheKnobsCanSpell) {
  for (const auto* architecture : {"sm_90", "sm_75", "sm_120", ""}) {
    const Tuning defaults = default_tuning(card_named("any", architecture));
    for (const auto& knob : tuning_knobs()) {
      EXPECT_EQ(std::ranges::count(knob.choices, defaults.*knob.value), 1) << knob.name;
    }
  }
}

// A GeForce multiprocessor has 100 KiB, of which the driver takes 1 KiB for each group.
TEST(Tuning, KeepsAtLeastSixteenWarpsOnAGeForceMultiprocessor) {
  for (const std::uint64_t gib : {3U, 11U}) {
    const Plan plan = make_plan({32}, {gib * kGiB, gib * kGiB, {99 * 1024, 1024}, 60},
                                default_tuning(card_named("any")));
    for (const KernelRow& row : plan.kernels) {
      EXPECT_GE(100 * kKiB / (row.shared_bytes() + kKiB) * row.threads, 512) << row.name;
    }
  }
}

TEST(TuningFile, KeepsOneWinnerForEachWorkloadAndModel) {
  const TemporaryFolder folder;
  const auto card = card_named("NVIDIA GeForce ../RTX 4090");
  const TuningFile file{folder.path(), card};
  EXPECT_EQ(file.path(), folder.path() / "cuda-nvidia-geforce-rtx-4090.json");
  file.store({{{32}}, {.packet = 4}, 1});
  file.store({{{32}, 11 * kGiB}, {.packet = 32}, 2});
  file.store({{{32}}, {.packet = 8}, 3});

  TrimmerOptions options{.tuning_folder = folder.path(), .tuning = "lanes=2"};
  EXPECT_EQ(tuning_for(card, options), (Tuning{.workspaces = 2, .packet = 8}));
  options.tuning = "";
  EXPECT_EQ(tuning_for(card_named("another"), options), default_tuning(card));
  options.memory_cap = 11 * kGiB;
  EXPECT_EQ(tuning_for(card, options).packet, 32);
  options.puzzle = {31};
  EXPECT_EQ(tuning_for(card, options), default_tuning(card));
}

TEST(TuningFile, ReadsVersionOneAsAnEditorMayLeaveIt) {
  const auto tunings = parse_tunings(
      "\xEF\xBB\xBF{\"version\": 1, \"tunings\": [{\"edge_bits\": 31, \"memory_bytes\": null,\r\n"
      "\"shared_memory_bytes\": 65536, \"graphs_per_second\": 2.5, \"settings\": {\"packet\": "
      "8}}]}",
      {.workspaces = 2});
  const StoredTuning expected{
      {{31}, kUncapped, 64 * kKiB}, {.workspaces = 2, .packet = 8}, 2.5, {}, true};
  EXPECT_EQ(tunings, std::vector{expected});
}

TEST(TuningFile, LeavesAnEntryThatNamesNoPuzzleToCuckatoo) {
  const TemporaryFolder folder;
  const TuningFile file{folder.path(), card_named("card")};
  replace_file(file.path(),
               R"({"version":1,"tunings":[{"edge_bits":29,"memory_bytes":null,)"
               R"("shared_memory_bytes":null,"graphs_per_second":1,"settings":{"packet":8}}]})");
  EXPECT_EQ(file.find({Puzzle::cuckaroo(29)}), std::nullopt);
  file.store({{Puzzle::cuckaroo(29)}, {.packet = 4}, 2});
  EXPECT_EQ(must(file.find({{29}})).packet, 8);
  EXPECT_EQ(must(file.find({Puzzle::cuckaroo(29)})).packet, 4);
}

TEST(TuningFile, AppliesTheRestBesideANameThatIsNoKnobAndKeepsThatName) {
  const TemporaryFolder folder;
  const TuningFile file{folder.path(), card_named("card")};
  replace_file(
      file.path(),
      R"({"version":1,"tunings":[{"edge_bits":32,"memory_bytes":null,"shared_memory_bytes":null,)"
      R"("graphs_per_second":1,"settings":{"resident_threads":1536,"packet":8,"to_come":"x"}}]})");
  file.store({{{31}}, {}, 2});
  EXPECT_EQ(must(file.find({{32}})).packet, 8);
  EXPECT_THAT(parse_tunings(must(read_file(file.path())), {}).at(1).passed_over,
              testing::ElementsAre("resident_threads", "to_come"));
}

TEST(TuningFile, TellsItsOwnReleasesTuningsFromOthers) {
  const TemporaryFolder folder;
  const TuningFile file{folder.path(), card_named("card")};
  file.store({{{32}}, {.packet = 8}, 1});
  EXPECT_FALSE(parse_tunings(must(read_file(file.path())), {}).at(0).is_of_another_release);
}

TEST(TuningFile, OpensEverySettingOfTheFirstRelease) {
  const auto text = must(read_file(tests_folder() / "fuzz/corpus/tuning/every-setting"));
  const auto stored = parse_tunings(text, default_tuning(card_named("card"))).at(0);
  EXPECT_EQ(stored.tuning.split_threads, 256);
  EXPECT_THAT(stored.passed_over,
              testing::ElementsAre("resident_threads", "sieve_bits_per_edge", "sieve_cell_edges"));
}

TEST(TuningFile, IsLeftAloneWhenItCannotBeUnderstood) {
  const TemporaryFolder folder;
  const auto card = card_named("card");
  const TuningFile file{folder.path(), card};
  const std::string entry =
      R"({"version":1,"tunings":[{"edge_bits":32,"memory_bytes":null,"shared_memory_bytes":null,)"
      R"("graphs_per_second":1,"settings":)";
  for (const auto& [text, cause] :
       {std::pair<std::string, std::string>{"{\"version", "parse error"},
        {R"({"version": 2})", "version 2"},
        {std::string(2 * kMiB, ' '), "File too large"},
        {R"({"version":1,"tunings":[{"edge_bits":4294967328}]})", "not from 10 to 32"},
        {R"({"version":1,"tunings":[{"edge_bits":32,"puzzle":"CR29"}]})", "names none"},
        {entry + R"({"packet":7}}]})", "packet cannot be 7"},
        {entry + R"({"packet":-8}}]})", "not a whole number"}}) {
    replace_file(file.path(), text);
    EXPECT_THAT(error_of([&] { file.store({{{32}}, {}, 1}); }),
                testing::AllOf(HasSubstr(cause), HasSubstr(file.path().string())));
    EXPECT_EQ(read_file(file.path()), text);
    EXPECT_EQ(tuning_for(card, {.tuning_folder = folder.path()}), default_tuning(card));
  }
}

// A device on which every measurement takes a second.
class TuningSearch : public testing::Test {
 protected:
  Trial search(Duration budget, const std::function<double(const Tuning&)>& speed_of) {
    const TuningBench bench{.plan_of =
                                [](const Tuning& tuning) {
                                  return make_plan(
                                      {32}, {11 * kGiB, 11 * kGiB, {99 * 1024, 1024}, 60}, tuning);
                                },
                            .speed_of =
                                [&](const Tuning& tuning) {
                                  elapsed += 1s;
                                  return speed_of(tuning);
                                },
                            .now = [&] { return Time{} + elapsed; }};
    return search_tuning(bench, starts, budget,
                         [&](const Trial& trial) { trials.push_back(trial); });
  }

  std::vector<Tuning> starts{Tuning{}};
  Duration elapsed{};
  std::vector<Trial> trials;
};

TEST_F(TuningSearch, ClimbsToTheFastestTuningThatGivesTheKnownAnswer) {
  const Trial best = search(1h, [](const Tuning& tuning) {
    if (tuning.post_threads <= 128) throw Error{Fault::self_test, "no proof"};
    return (1024.0 / tuning.post_threads) + (tuning.split_quads == 1 ? 1 : 0);
  });
  EXPECT_EQ(differences({}, best.tuning), "post_threads=256,split_quads=1");
  EXPECT_EQ(best.graphs_per_second, 5);
  EXPECT_GT(std::ranges::count(trials, "no proof", &Trial::failure), 0);
  // Workspaces change nothing in so little memory, nor the tail behind a screen, so they cost no
  // trial.
  EXPECT_TRUE(std::ranges::all_of(trials, [](const Trial& any) {
    return any.tuning.workspaces == 0 && any.tuning.tail_threads == Tuning{}.tail_threads;
  }));
}

TEST_F(TuningSearch, LooksPastSlowerCountsOfLeanRounds) {
  const auto& knob = *std::ranges::find(tuning_knobs(), &Tuning::lean_rounds, &TuningKnob::value);
  const unsigned best = knob.choices.back();
  const auto speed_of = [&](const Tuning& tuning) {
    if (tuning.lean_rounds == 0) return 2.0;
    return tuning.lean_rounds == best ? 3.0 : 1.0;
  };
  EXPECT_EQ(search(1h, speed_of).tuning.lean_rounds, best);
}

TEST_F(TuningSearch, SetsOutFromTheBestStartThatWorksWhateverItsBudget) {
  const auto speed_of = [](const Tuning& tuning) {
    if (tuning.packet == 4) throw Error{Fault::self_test, "no proof"};
    return 64.0 / tuning.packet;
  };
  starts = {{.packet = 4}, {.packet = 8}, {.packet = 16}};
  EXPECT_EQ(search(0s, speed_of).tuning.packet, 8);
  starts.resize(1);
  EXPECT_THAT(error_of([&] { return search(1h, speed_of); }), HasSubstr("no proof"));
}

TEST_F(TuningSearch, KeepsToItsBudgetAndDistrustsASingleGoodRun) {
  unsigned runs = 0;
  const Trial best = search(10s, [&](const Tuning&) { return ++runs == 3 ? 2.0 : 1.0; });
  EXPECT_EQ(best.tuning, Tuning{});
  EXPECT_LE(elapsed, 10s);
  EXPECT_GE(elapsed, 8s);
}

}  // namespace
}  // namespace corella::test
