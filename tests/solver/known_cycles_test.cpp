#include <cstdlib>
#include <thread>

#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "pow/keys.hpp"
#include "solver/self_test.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

class KnownCycles : public OnDevice {
 protected:
  // Every nonce with CORELLA_ALL_CYCLES set. Otherwise those with a cycle, and a first few more.
  [[nodiscard]] std::vector<std::uint32_t> nonces_of(const KnownSet& set) const {
    const bool all = std::getenv("CORELLA_ALL_CYCLES") != nullptr;
    const bool slow =
        !device().is_gpu && set.puzzle.edge_bits > (all ? 23U : 19U) && set.proofs.size() > 1;
    std::vector<std::uint32_t> nonces;
    for (std::uint32_t nonce = 0; nonce < set.range && !slow; ++nonce) {
      const bool early = std::uint64_t{nonce} << set.puzzle.edge_bits < 4 * kMiB;
      if ((all && set.complete) || early || set.proofs.contains(nonce)) nonces.push_back(nonce);
    }
    return nonces;
  }

  void expect_found(const KnownSet& set, const TrimmerOptions& options) const {
    const auto nonces = nonces_of(set);
    if (nonces.empty()) return;
    std::size_t started = 0;
    std::size_t finished = 0;
    run_pipeline(
        *open_trimmer(gpu::imitating(device(), options.imitated), options), set.puzzle,
        [&](const std::stop_token&) -> std::optional<GraphTask> {
          if (started == nonces.size()) return std::nullopt;
          const auto nonce = nonces[started++];
          return GraphTask{set.keys_of(nonce), nonce};
        },
        [&](const GraphResult& result) {
          ++finished;
          const auto known = set.proofs.find(static_cast<std::uint32_t>(result.task.nonce));
          const auto expected = known == set.proofs.end() ? std::vector<Proof>{} : known->second;
          EXPECT_TRUE(set.complete ? result.proofs == expected
                                   : std::ranges::includes(result.proofs, expected))
              << name_of(set.puzzle) << ", nonce " << result.task.nonce;
          EXPECT_EQ(result.dropped_edges, 0);
          EXPECT_TRUE(result.search_complete);
        });
    EXPECT_EQ(finished, nonces.size());
  }
};
INSTANTIATE_TEST_SUITE_P(On, KnownCycles,
                         testing::Values("cpu", "opencl_cpu", "opencl_gpu", "cuda"),
                         OnDevice::kind_of);

TEST_P(KnownCycles, AreAllFoundWithNoEdgeDropped) {
  for (const auto& set : known_sets()) expect_found(set, options_for(set.puzzle));
}

class WholeDevice : public KnownCycles {};
INSTANTIATE_TEST_SUITE_P(On, WholeDevice, testing::Values("cuda"), OnDevice::kind_of);

TEST_P(WholeDevice, FindsEveryKnownLargeCycle) {
  for (const auto& set : known_sets()) {
    auto options = options_for(set.puzzle);
    options.shared_memory_cap = kUncapped;
    if (set.puzzle.edge_bits >= 29) expect_found(set, options);
  }
}

// Wherever a graph is given up, the kernels behind it must cope with what it leaves.
TEST_P(WholeDevice, SurvivesAGraphAbandonedAtAnyMoment) {
  for (const auto& [puzzle, memory, longest] : {std::tuple{Puzzle{32}, kUncapped, 260'000us},
                                                {Puzzle{32}, 11 * kGiB, 260'000us},
                                                {Puzzle::cuckaroo(29), 3 * kGiB, 30'000us}}) {
    auto options = options_for(puzzle);
    options.memory_cap = memory;
    options.shared_memory_cap = kUncapped;
    const auto trimmer = open_trimmer(device(), options);
    for (auto delay = 0us; delay < longest; delay += longest / 44) {
      const std::stop_source abandon;
      const std::jthread new_tip{[&] {
        std::this_thread::sleep_for(delay);
        abandon.request_stop();
      }};
      std::ignore = trimmer->trim(test_keys({}, 1), {trimmer->rounds(), 42}, abandon.get_token());
    }
    EXPECT_EQ(error_of([&] { self_test(*trimmer, options.puzzle); }), "no error");
  }
}

class SmallMemory : public KnownCycles {};
INSTANTIATE_TEST_SUITE_P(On, SmallMemory, testing::Values("opencl_gpu", "cuda"), OnDevice::kind_of);

TEST_P(SmallMemory, FindsEveryKnownC31AndC32Cycle) {
  for (const auto& set : known_sets()) {
    if (set.puzzle.edge_bits < 31) continue;
    for (const auto& [gib, architecture] : {std::pair{22U, "sm_89"},
                                            {15U, "sm_89"},
                                            {11U, "sm_89"},
                                            {7U, "sm_86"},
                                            {7U, "sm_75"},
                                            {5U, "sm_86"},
                                            {3U, "sm_86"}}) {
      auto options = options_for(set.puzzle);
      options.memory_cap = gib * kGiB;
      if (GetParam() == "cuda") options.imitated = architecture;
      expect_found(set, options);
    }
    auto options = options_for(set.puzzle);
    options.memory_cap = 7 * kGiB;
    options.shared_memory_cap = 32 * kKiB;
    expect_found(set, options);
  }
}

TEST_P(SmallMemory, FindsEveryKnownCR29Cycle) {
  const KnownSet set = known_sets().back();
  ASSERT_EQ(set.puzzle, Puzzle::cuckaroo(29));
  for (const auto& [gib, shared_kib] : {std::pair{7U, 99U}, {5U, 64U}, {4U, 48U}, {3U, 32U}}) {
    auto options = options_for(set.puzzle);
    options.memory_cap = gib * kGiB;
    options.shared_memory_cap = shared_kib * kKiB;
    if (GetParam() == "cuda") options.imitated = shared_kib == 99 ? "sm_86" : "sm_75";
    expect_found(set, options);
  }
}

class EverySize : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(On, EverySize, testing::Values("opencl_gpu", "cuda"), OnDevice::kind_of);

// Each size has a layout of its own, and a fault may lie in just one of them.
TEST_P(EverySize, FindsAKnownC32CycleAtEveryWholeGiB) {
  const auto card = gpu::imitating(device(), GetParam() == "cuda" ? "sm_89" : "");
  const std::shared_ptr opened = gpu::open_device(card);
  for (std::uint64_t gib = 3; gib <= 32; ++gib) {
    auto options = options_for({32});
    options.memory_cap = gib * kGiB;
    EXPECT_EQ(error_of([&] { self_test(*open_trimmer(opened, options), {32}); }), "no error")
        << gib;
  }
}

TEST_P(EverySize, FindsAKnownCR29CycleAtEveryHalfGiB) {
  const auto card = gpu::imitating(device(), GetParam() == "cuda" ? "sm_86" : "");
  const std::shared_ptr opened = gpu::open_device(card);
  auto options = options_for(Puzzle::cuckaroo(29));
  for (options.memory_cap = 3 * kGiB; options.memory_cap <= 8 * kGiB;
       options.memory_cap += kGiB / 2) {
    EXPECT_EQ(error_of([&] { self_test(*open_trimmer(opened, options), options.puzzle); }),
              "no error")
        << size_text(options.memory_cap);
  }
}

TEST(KnownGraphs, AreThoseOfTheKnownCycles) {
  std::size_t checked = 0;
  for (const auto& set : known_sets()) {
    if (set.puzzle != Puzzle{set.puzzle.edge_bits}) continue;
    for (const GraphTask& graph : known_graphs(set.puzzle)) {
      EXPECT_TRUE(set.proofs.contains(static_cast<std::uint32_t>(graph.nonce))) << graph.nonce;
      ++checked;
    }
  }
  EXPECT_GT(checked, 16);
}

class SelfTest : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(On, SelfTest, testing::Values("cpu", "cuda"), OnDevice::kind_of);

TEST_P(SelfTest, PassesAtEverySize) {
  for (const Family family : {Family::cuckatoo, Family::cuckaroo}) {
    const unsigned most = device().is_gpu ? max_edge_bits(family) : 23;
    for (Puzzle puzzle{kMinEdgeBits, 42, family}; puzzle.edge_bits <= most; ++puzzle.edge_bits) {
      EXPECT_EQ(error_of([&] { self_test(*open_trimmer(device(), options_for(puzzle)), puzzle); }),
                "no error");
    }
  }
}

}  // namespace
}  // namespace corella::test
