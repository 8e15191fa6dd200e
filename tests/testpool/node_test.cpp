#include "testpool/node.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

using stratum::ErrorCode;

stratum::Share share_for(const stratum::Job& job) {
  const auto solution = solve_tiny({.pre_pow = job.pre_pow});
  return {job.height, job.id, kTinyPuzzle.edge_bits, solution.nonce, solution.proof};
}

TEST(Node, KeepsEarlierJobsUntilTheTipMoves) {
  testpool::Node node{{.proof_size = 8}, Time{}};
  auto share = share_for(node.newest_job());
  EXPECT_FALSE(node.advance(Time{14s}));
  EXPECT_TRUE(node.advance(Time{15s}));
  EXPECT_EQ(node.newest_job().id, "1");
  EXPECT_EQ(node.judge(share).error, std::nullopt);
  EXPECT_TRUE(node.judge(share).duplicate);
  EXPECT_TRUE(node.advance(Time{60s}));
  EXPECT_EQ(node.newest_job().id, "0");
  EXPECT_EQ(node.judge(share).error, ErrorCode::too_late);
}

TEST(Node, ChecksSizeThenDifficultyThenTheCycle) {
  const auto error_with = [](const testpool::Rules& rules) {
    testpool::Node node{rules, {}};
    stratum::Share share{1, "0", 10, 0, {1, 2}};
    return node.judge(share).error;
  };
  EXPECT_EQ(error_with({.min_edge_bits = 31, .share_difficulty = UINT64_MAX}),
            ErrorCode::invalid_solution);
  EXPECT_EQ(error_with({.share_difficulty = UINT64_MAX}), ErrorCode::low_difficulty);
  EXPECT_EQ(error_with({}), ErrorCode::invalid_solution);
}

TEST(Node, ABlockMovesTheTip) {
  testpool::Node node{{.proof_size = 8, .network_difficulty = 1}, Time{}};
  auto share = share_for(node.newest_job());
  EXPECT_TRUE(node.judge(share).block);
  EXPECT_TRUE(node.advance(Time{}));
  EXPECT_EQ(node.newest_job().height, 2);
}

}  // namespace
}  // namespace corella::test
