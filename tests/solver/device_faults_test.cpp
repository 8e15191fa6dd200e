// Faults behind the gpu interface. tests/system/test_driver_faults.py has those that end a process.
#include <algorithm>
#include <array>
#include <atomic>

#include "pow/verify.hpp"
#include "solver/self_test.hpp"
#include "solver/tuner.hpp"
#include "tests/gpu/tampered_device.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/gpu_trimmer.hpp"

namespace corella::test {
namespace {

class DeviceFaults : public OnGpu {
 protected:
  // One that lacks the memory it claims.
  [[nodiscard]] std::shared_ptr<TamperedDevice> boaster(std::uint64_t largest_allocation) const {
    auto card = std::make_shared<TamperedDevice>(device());
    card->allocating = [=](std::uint64_t bytes) {
      if (bytes > largest_allocation) throw Error{Fault::out_of_memory, "no room."};
    };
    return card;
  }
};
INSTANTIATE_TEST_SUITE_P(On, DeviceFaults, gpu_back_ends(), OnDevice::kind_of);

TEST_P(DeviceFaults, AFailedAllocationGivesASmallerPlanOrSaysWhatIsNeeded) {
  const auto trimmer = open_trimmer(boaster(2 * kMiB), options_for({19}));
  const Keys keys = random_keys();
  EXPECT_LT(trimmer->memory_bytes(), 3 * kMiB);
  EXPECT_TRUE(std::ranges::includes(sorted_survivors(*trimmer, keys, 24),
                                    sorted_survivors(*make_cpu_trimmer({19}), keys, 24)));
  EXPECT_THAT(error_of([&] { return open_trimmer(boaster(9 * kKiB), options_for({19})); }),
              HasSubstr("needs at least"));
}

TEST_P(DeviceFaults, AFailedAllocationMakesTheTunerStepDownToo) {
  const TuningBench bench = bench_for(boaster(2 * kMiB), options_for({19}), [] {});
  ASSERT_GT(bench.plan_of({}).memory_bytes(), 3 * kMiB);
  EXPECT_GT(bench.speed_of({}), 0);
  EXPECT_LT(bench.plan_of({}).memory_bytes(), 3 * kMiB);
}

TEST_P(DeviceFaults, AFailedAllocationMakesCuckarooSeedInSlices) {
  const Puzzle puzzle = Puzzle::cuckaroo(19);
  const auto trimmer = open_trimmer(boaster(4 * kMiB), options_for(puzzle));
  EXPECT_THAT(trimmer->description(), testing::ContainsRegex("slices [2-4]"));
  EXPECT_EQ(error_of([&] { self_test(*trimmer, puzzle); }), "no error");
}

TEST_P(DeviceFaults, NoMoreThanTheCapIsEverAskedFor) {
  for (const std::uint64_t cap : {2 * kMiB, 64 * kMiB}) {
    const auto card = std::make_shared<TamperedDevice>(device());
    std::uint64_t requested = 0;
    card->allocating = [&](std::uint64_t bytes) { requested += bytes; };
    auto options = options_for({19});
    options.memory_cap = cap;
    const auto claimed = open_trimmer(card, options)->memory_bytes();
    EXPECT_LE(requested, claimed);
    EXPECT_LE(claimed, cap);
  }
}

// Each call of a worker's start is made to fail in turn: alone, and with all after it, as in CUDA.
TEST_P(DeviceFaults, AnyCallThatFailsIsCuredOrEndsTheRunWithItsOwnError) {
  const auto card = std::make_shared<TamperedDevice>(device());
  const auto options = options_for({11});
  // Once, since planning would take most of the time.
  const Plan plan =
      corella::plan_for(*card, limits_of(device(), card->free_bytes(), options), options);
  const auto start = [&] { self_test(*make_gpu_trimmer(card, plan, options.compile), {11}); };
  start();  // fills the kernel cache, so that the calls repeat
  int faults = 0;
  for (const bool sticky : {false, true}) {
    for (int doomed = 0; !HasFailure(); ++doomed, ++faults) {
      std::atomic<int> calls = 0;
      bool curable = false;
      card->before = [&](std::string_view call) {
        const int number = calls++;
        if (number == doomed) curable = !sticky && call == "load";  // by compiling again
        if (number == doomed || (sticky && number > doomed))
          throw Error{Fault::device, "{} failed", call};
      };
      const auto outcome = error_of(start);
      if (calls <= doomed) break;
      EXPECT_THAT(outcome, testing::MatchesRegex(curable ? "no error" : "device: [a-z_]+ failed"))
          << doomed;
    }
  }
  EXPECT_GT(faults, 200);
  RecordProperty("faults", faults);
}

TEST_P(DeviceFaults, TheCallsThatMiningDoesNotRepeatFailAsClearly) {
  const auto card = std::make_shared<TamperedDevice>(device());
  card->before = [](std::string_view call) { throw Error{Fault::device, "{} failed", call}; };
  EXPECT_EQ(error_of([&] { return open_trimmer(card, options_for({11})); }),
            "device: free_bytes failed");
  auto uncached = options_for({11});
  uncached.compile = {};
  card->before = [](std::string_view call) {
    if (call == "compile" || call == "milliseconds_since")
      throw Error{Fault::device, "{} failed", call};
  };
  EXPECT_EQ(error_of([&] { return open_trimmer(card, uncached); }), "device: compile failed");
  card->before = [fail = card->before](std::string_view call) {
    if (call != "compile") fail(call);
  };
  EXPECT_EQ(error_of([&] { return open_trimmer(card, options_for({11}))->profile({}, {24}); }),
            "device: milliseconds_since failed");
}

// NVIDIA's OpenCL would report it only after the events of the graph that is being trimmed.
TEST_P(DeviceFaults, RecoveryWaitsForNoEvent) {
  const auto card = std::make_shared<TamperedDevice>(device());
  const auto trimmer = open_trimmer(card, options_for({11}));
  card->before = [](std::string_view call) { EXPECT_NE(call, "wait"); };
  const Keys keys = random_keys();
  EXPECT_THAT(trimmer->recover(keys, std::array{Graph{keys, {11}}.edge(5).u}).indices,
              testing::Contains(5U));
}

using Corruption = std::function<void(std::span<std::uint32_t> words, std::mt19937& random)>;

std::vector<Corruption> corruptions() {
  return {[](auto words, auto& random) {
            words[random() % std::min<std::size_t>(words.size(), 64)] ^= 1U << random() % 32;
          },
          [](auto words, auto&) { std::ranges::fill(words, 0); },
          [](auto words, auto&) { std::ranges::fill(words, ~0U); },
          [](auto words, auto& random) { std::ranges::generate(words, std::ref(random)); },
          [](auto words, auto& random) { std::ranges::shuffle(words, random); },
          // These two leave the cycles whole, on nodes or edges that are not theirs.
          [](auto words, auto&) {
            for (auto& word : words.subspan(1)) word ^= 2;
          },
          [](auto words, auto&) {
            for (auto& word : words.subspan(1)) word |= 1U << 20;
          }};
}

// Hits each download of a graph in turn: the tally, the survivors, and the recovered edges.
TEST_P(DeviceFaults, CorruptedResultsNeverBecomeAProof) {
  const auto card = std::make_shared<TamperedDevice>(device());
  const auto trimmer = open_trimmer(card, options_for({11}));
  std::mt19937 random{7};
  std::map<std::string, int> outcomes;
  for (const auto& corrupt : corruptions()) {
    for (int trial = 0; trial < 3 * 8; ++trial) {
      int downloads = 0;
      card->downloaded = [&](std::span<std::byte> bytes) {
        if (downloads++ != trial % 3) return;
        corrupt({reinterpret_cast<std::uint32_t*>(bytes.data()), bytes.size() / 4}, random);
      };
      const auto outcome = error_of([&] {
        for (const Proof& proof : proofs_in(*trimmer, {11}, self_test_graph({11}))) {
          EXPECT_EQ(verify(self_test_graph({11}).keys, {11}, proof), Verdict::ok);
        }
      });
      ++outcomes[outcome.substr(0, outcome.find(':'))];
    }
  }
  EXPECT_THAT(outcomes, testing::ElementsAre(testing::Key("device"), testing::Key("no error"),
                                             testing::Key("self_test")));
  for (const auto& [outcome, count] : outcomes) RecordProperty(outcome, count);
}

}  // namespace
}  // namespace corella::test
