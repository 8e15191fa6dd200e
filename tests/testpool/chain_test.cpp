#include "testpool/chain.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

stratum::Share share_for(const stratum::Job& job) {
  const auto solution = solve_tiny({.pre_pow = job.pre_pow});
  return {job.height, job.id, kTinyPuzzle.edge_bits, solution.nonce, solution.proof};
}

TEST(Chain, KeepsEarlierJobsUntilTheTipMoves) {
  testpool::Chain chain{{.proof_size = 8}, Time{}};
  const auto share = share_for(chain.newest_job());
  EXPECT_FALSE(chain.advance(Time{14s}));
  EXPECT_TRUE(chain.advance(Time{15s}));
  EXPECT_EQ(chain.newest_job().id, "1");
  EXPECT_EQ(chain.judge(share).error, std::nullopt);
  EXPECT_TRUE(chain.judge(share).duplicate);
  EXPECT_TRUE(chain.advance(Time{60s}));
  EXPECT_EQ(chain.newest_job().id, "0");
  EXPECT_EQ(chain.judge(share).error, stratum::kTooLate);
}

TEST(Chain, ChecksSizeThenDifficultyThenTheCycle) {
  const auto error_with = [](const testpool::Rules& rules) {
    testpool::Chain chain{rules, {}};
    return chain.judge({1, "0", 10, 0, {1, 2}}).error;
  };
  EXPECT_EQ(error_with({.min_edge_bits = 31, .share_difficulty = UINT64_MAX}),
            stratum::kInvalidSolution);
  EXPECT_EQ(error_with({.share_difficulty = UINT64_MAX}), stratum::kLowDifficulty);
  EXPECT_EQ(error_with({}), stratum::kInvalidSolution);
}

TEST(Chain, ABlockMovesTheTip) {
  testpool::Chain chain{{.proof_size = 8, .network_difficulty = 1}, Time{}};
  EXPECT_TRUE(chain.judge(share_for(chain.newest_job())).block);
  EXPECT_TRUE(chain.advance(Time{}));
  EXPECT_EQ(chain.newest_job().height, 2);
}

}  // namespace
}  // namespace corella::test
