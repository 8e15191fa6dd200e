#include "master/earnings.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

MiningStatus rig_on(Coin coin, std::uint64_t height, Prices prices = {}) {
  const WorkerStatus card{.graphs_per_second = 5, .sensors = {.watts = 250}};
  return {.prices = prices,
          .puzzle = chain_of(coin).puzzle,
          .pools = {{.state = PoolState::in_use, .coin = coin}},
          .height = height,
          .network = {coin},
          .workers = {card, card}};
}

TEST(Earnings, AreTheRigsPartOfEachCoinsRewards) {
  for (const auto& [coin, height, all_a_day] : {std::tuple{Coin::grin, 4'000'000U, 60 * 1440.0},
                                                {Coin::mwc, 3'700'000, 0.05 * 1440},
                                                {Coin::mwc, 5'356'260, 0.025 * 1440},
                                                {Coin::epic, 3'800'000, 1440 / 25.0},
                                                {Coin::tari, 400'000, 9816 * 180.0}}) {
    EXPECT_NEAR(must(earnings_of(rig_on(coin, height, {1000})).coins), all_a_day / 100,
                all_a_day / 1e6);
  }
}

TEST(Earnings, GoByTheJobsDifficultyWhereThereIsOne) {
  MiningStatus status = rig_on(Coin::grin, 4'000'000, {1000, 0.5, 0.25});
  status.network.cycles_a_block = 5000;
  const Earnings card = earnings_of(status, status.workers[0]);
  EXPECT_DOUBLE_EQ(must(card.coins), 60 * 86'400 * 5.0 / (5000 * 42));
  EXPECT_DOUBLE_EQ(must(card.profit), (must(card.coins) / 2) - 1.5);
  EXPECT_DOUBLE_EQ(must(earnings_of(status).profit), 2 * must(card.profit));
  status.workers[1].sensors = {};
  EXPECT_FALSE(earnings_of(status).profit);
  status.puzzle = {31};
  EXPECT_EQ(earnings_of(status).coins, 0);
}

TEST(Earnings, SayWhatTheyWaitFor) {
  EXPECT_EQ(earnings_of(rig_on(Coin::tari, 400'000)).waits_for, "--network-speed");
  EXPECT_EQ(earnings_of(rig_on(Coin::tari, 400'000, {1000})).waits_for, "--coin-price");
  EXPECT_EQ(earnings_of(rig_on(Coin::tari, 400'000, {1000, 1})).waits_for, "--electricity-cost");
  EXPECT_THAT(earnings_of(rig_on(Coin::grin, 4'000'000)).waits_for, HasSubstr("next block"));
  EXPECT_THAT(earnings_of(rig_on(Coin::grin, 9, {1000})).waits_for,
              HasSubstr("a test pays nothing"));
}

TEST(Earnings, DoNotPriceABackupsCoinAsTheMainPools) {
  MiningStatus status = rig_on(Coin::grin, 4'000'000, {1000, 1});
  status.pools.insert(status.pools.begin(), {.state = PoolState::down, .coin = Coin::tari});
  EXPECT_FALSE(earnings_of(status).coins);
  EXPECT_THAT(earnings_of(status).waits_for, HasSubstr("the main pool"));
}

TEST(Earnings, FallWithTheSharesThatAreLost) {
  MiningStatus status = rig_on(Coin::tari, 400'000, {1000});
  const double whole = must(earnings_of(status).coins);
  status.pools[0].recent_shares.assign(10, Outcome::rejected);
  EXPECT_EQ(earnings_of(status).coins, 0);
  status.pools[0].recent_shares.resize(20, Outcome::accepted);
  EXPECT_DOUBLE_EQ(must(earnings_of(status).coins), whole / 2);
}

}  // namespace
}  // namespace corella::test
