#include <algorithm>

#include "cyclefinder/finder.hpp"
#include "pow/keys.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "worker/work_source.hpp"

namespace corella::test {
namespace {

using testing::Contains;

class EdgeCases : public OnEveryTrimmer {
 protected:
  // Against the reference with no trimming at all. Returns how many proofs there were.
  static std::size_t expect_all_short_cycles(Trimmer& trimmer, const Puzzle& puzzle,
                                             const Keys& keys) {
    const auto untrimmed = sorted_survivors(*make_cpu_trimmer(puzzle), keys, 0);
    std::size_t all = 0;
    for (const unsigned length : {2U, 4U, 6U}) {
      const auto proofs = proofs_in(trimmer, {puzzle.edge_bits, length, puzzle.family}, {keys});
      EXPECT_EQ(proofs.size(), find_cycles(untrimmed, puzzle.family, length).cycles.size());
      all += proofs.size();
    }
    return all;
  }
};
INSTANTIATE_TEST_SUITE_P(On, EdgeCases, all_back_ends(), OnDevice::kind_of);

TEST_P(EdgeCases, CyclesThroughTheFirstAndTheLastEdgeAreFound) {
  const std::map<std::string, std::pair<std::uint32_t, std::uint32_t>> nonces{
      {"C11", {462, 4549}},
      {"C14", {48227, 9708}},
      {"CR11", {1217, 5501}},
      {"CR14", {31122, 14908}}};
  for (const auto& [puzzle, trimmer] : trimmers()) {
    const auto [with_first, with_last] = nonces.at(name_of(puzzle));
    EXPECT_THAT(proofs_in(*trimmer, puzzle, {default_keys(puzzle.family, with_first)}),
                Contains(Contains(0)));
    EXPECT_THAT(proofs_in(*trimmer, puzzle, {default_keys(puzzle.family, with_last)}),
                Contains(Contains(edge_count(puzzle.edge_bits) - 1)));
  }
}

TEST_P(EdgeCases, NoncesWrapAtTwoToTheSixtyFourth) {
  for (const auto& [puzzle, trimmer] : trimmers()) {
    WorkSource work{puzzle.family};
    const bool is_tari = puzzle.family == Family::cuckaroo;
    const Bytes header(is_tari ? kMiningHashBytes : 1);
    work.assign({.pre_pow = header, .first_nonce = UINT64_MAX - 1, .nonce_count = 4}, {});
    std::size_t proofs = 0;
    for (const std::uint64_t nonce :
         std::to_array<std::uint64_t>({UINT64_MAX - 1, UINT64_MAX, 0, 1})) {
      const GraphTask task = work.take();
      EXPECT_EQ(std::pair(task.nonce, task.keys),
                std::pair(nonce, (is_tari ? tari_keys : grin_keys)(header, nonce)));
      proofs += expect_all_short_cycles(*trimmer, puzzle, task.keys);
    }
    EXPECT_GT(proofs, 0);
  }
}

TEST_P(EdgeCases, DegenerateKeysAreGraphsLikeAnyOther) {
  constexpr std::uint64_t kTop = 1ULL << 63;
  constexpr std::uint64_t kOnes = UINT64_MAX;
  for (const auto& [puzzle, trimmer] : trimmers()) {
    std::size_t proofs = 0;
    for (const Keys& keys :
         {Keys{}, Keys{kOnes, kOnes, kOnes, kOnes}, Keys{1, 1, 1, 1}, Keys{kTop, kTop, kTop, kTop},
          Keys{0, 0, 0xff, 0}, Keys{0, 0, 0, kOnes}}) {
      proofs += expect_all_short_cycles(*trimmer, puzzle, keys);
      EXPECT_TRUE(std::ranges::includes(sorted_survivors(*trimmer, keys, 12),
                                        sorted_survivors(*make_cpu_trimmer(puzzle), keys, 12)));
    }
    EXPECT_GT(proofs, 0);
  }
}

class LargestGraph : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(On, LargestGraph, testing::Values("opencl_gpu", "cuda"),
                         OnDevice::kind_of);

// One C32 graph in 2^32 has a 42-cycle through a given edge, so a long path has to stand in for it.
TEST_P(LargestGraph, KeepsAndRecoversItsFirstAndLastEdge) {
  constexpr unsigned kRounds = 16;
  for (const std::uint64_t memory : {kUncapped, 7 * kGiB}) {
    auto options = options_for({32});
    options.fixed_rounds = kRounds;
    options.memory_cap = memory;
    options.shared_memory_cap = kUncapped;
    const auto trimmer = open_trimmer(device(), options);
    for (const auto& [nonce, index] : {std::pair{25U, 0U}, {8U, UINT32_MAX}}) {
      const Keys keys = test_keys({}, nonce);
      const Edge edge = Graph{keys, {32}}.edge(index);
      EXPECT_EQ(std::ranges::count(must(trimmer->trim(keys, {kRounds}, {})).edges, edge), 1)
          << index;
      EXPECT_THAT(trimmer->recover(keys, std::array{edge.u}).indices, Contains(index));
    }
  }
}

}  // namespace
}  // namespace corella::test
