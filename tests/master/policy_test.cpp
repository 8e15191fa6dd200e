#include "tests/master/simulation.hpp"

namespace corella::test {
namespace {

using testing::Ge;
using testing::Le;

TEST(Backoff, IsImmediateOnceThenDoublesWithJitterUpToItsCap) {
  Backoff backoff{1s, 8s, 1};
  Backoff another{1s, 8s, 2};
  EXPECT_EQ(backoff.next() + another.next(), 0s);
  for (int failure = 0; failure < 100; ++failure) {
    const Duration ceiling = 1s * (1 << std::min(failure, 3));
    const Duration wait = backoff.next();
    EXPECT_TRUE(wait >= ceiling / 2 && wait <= ceiling);
    EXPECT_NE(wait, another.next());
  }
}

constexpr auto kRigs =
    std::to_array<SimulatedRig>({{0.3, 1}, {3, 1}, {3, 16}, {30, 4}, {300, 1}, {300, 256}});

class AnyRig : public testing::TestWithParam<SimulatedRig> {
 protected:
  // Mines on an honest first pool, which then turns bad. Returns the shares that it gets after
  // that.
  static double shares_lost_to(const Conduct& bad) {
    Simulation simulation{{{}, {}}, GetParam()};
    simulation.run(1h);
    simulation.pools[0].conduct = bad;
    const auto before = simulation.pools[0].shares;
    EXPECT_TRUE(simulation.run(48h, [&] { return simulation.in_use == 1; }));
    return static_cast<double>(simulation.pools[0].shares - before);
  }
  // Those that are judged, and those that go in before the next one is, less one of chance.
  static double allowance(int judged, Duration reply) {
    return (judged + 1) * (1 + (2 * GetParam().shares_per_second() * in_seconds(reply + 3s)));
  }
};
INSTANTIATE_TEST_SUITE_P(Of, AnyRig, testing::ValuesIn(kRigs), [](const auto& rig) {
  return formatted("{:.0f}GraphsAMinuteAtDifficulty{:.0f}", 60 * rig.param.graphs_per_second,
                   rig.param.difficulty);
});

TEST_P(AnyRig, NeverLeavesAnHonestPool) {
  const std::array honest{Conduct{.rejected = 0.01, .called_stale = 0.03},
                          Conduct{.latency = 2s, .answers_keepalives = false},
                          Conduct{.pushes_jobs = false}, Conduct{.up_for = 110s, .down_for = 1s},
                          Conduct{.up_for = 3h, .down_for = 2min}};
  const Duration span = GetParam().shares_per_second() > 1 ? 4h : 24h;
  for (std::uint64_t seed = 0; const Conduct& conduct : honest) {
    Simulation simulation{{conduct, {}}, GetParam(), ++seed};
    simulation.run(span);
    const Simulation::Pool& pool = simulation.pools[0];
    EXPECT_EQ(simulation.desertions, 0) << seed;
    EXPECT_GT(pool.time_in_use, span * 9 / 10) << seed;
    EXPECT_GT(pool.accepted, pool.shares * 85 / 100) << seed;
  }
}

TEST_P(AnyRig, LeavesABadPoolWithinFiveSharesOrTwelveStaleOnes) {
  EXPECT_LE(shares_lost_to({.rejected = 1}), allowance(5, 0s));
  EXPECT_LE(shares_lost_to({.answers_shares = false}), allowance(5, 30s));
  EXPECT_LE(shares_lost_to({.called_stale = 1}), allowance(12, 0s));
  EXPECT_LE(shares_lost_to({.is_silent = true}), allowance(1, 45s));
  EXPECT_LE(shares_lost_to({.rejected = 0.7}), allowance(20, 0s));
}

TEST_P(AnyRig, NoPairOfPoolsFlaps) {
  const std::array conducts{Conduct{},
                            Conduct{.rejected = 1},
                            Conduct{.called_stale = 0.6},
                            Conduct{.latency = 500ms},
                            Conduct{.latency = 600ms, .answers_keepalives = false},
                            Conduct{.up_for = 25s, .down_for = 25s}};
  for (std::size_t pair = 0; pair < conducts.size() * conducts.size(); ++pair) {
    const Conduct& first = conducts.at(pair / conducts.size());
    const Conduct& second = conducts.at(pair % conducts.size());
    // A pool that is down half of the time must take turns with any other that has a fault.
    const auto is_sound = [](const Conduct& conduct) {
      return conduct.rejected + conduct.called_stale == 0 && conduct.down_for == 0s;
    };
    if ((first.down_for > 0s && !is_sound(second)) || (second.down_for > 0s && !is_sound(first)))
      continue;
    Simulation simulation{{first, second},
                          {std::min(30.0, GetParam().graphs_per_second), GetParam().difficulty},
                          pair,
                          500ms};
    simulation.run(2h);
    const unsigned settled = simulation.switches;
    simulation.run(2h);
    EXPECT_LE(simulation.switches - settled, 12) << "pair " << pair;
  }
}

TEST(PoolPolicy, LeavesAPoolWhoseTipsCutEveryGraphShort) {
  Simulation simulation{{{.tip_time = 1s}, {}}, {0.3, 1}};
  EXPECT_TRUE(simulation.run(2min, [&] { return simulation.in_use == 1; }));
  EXPECT_THAT(simulation.policy.doubt_of(0, simulation.now), HasSubstr("cut most graphs short"));
}

TEST(PoolPolicy, TriesABadPoolAgainAtGrowingWaitsAndStaysOnceItPays) {
  Simulation simulation{{{.rejected = 1}, {}}, {30, 1}};
  const auto time_until = [&](std::size_t pool) {
    const Time start = simulation.now;
    EXPECT_TRUE(simulation.run(2h, [&] { return simulation.in_use == pool; }));
    return simulation.now - start;
  };
  time_until(1);
  EXPECT_THAT(simulation.policy.doubt_of(0, simulation.now),
              HasSubstr("rejected, as . Check --algo"));
  for (const Duration wait : {5min, 10min, 20min, 40min, 60min, 60min}) {
    EXPECT_THAT(time_until(0), testing::AllOf(Ge(wait - 10s), Le(wait + 10s)));
    EXPECT_LE(time_until(1), 15s);
  }
  simulation.pools[0].conduct = {};
  time_until(0);
  EXPECT_FALSE(simulation.run(6h, [&] { return simulation.in_use != 0; }));
  EXPECT_EQ(simulation.policy.status_of(0, simulation.now).complaint, "");
}

TEST(PoolPolicy, ReturnsToASlowPoolThatIgnoresKeepalivesOnceItIsQuick) {
  Simulation simulation{{{.latency = 2s, .answers_keepalives = false}, {}}, {30, 1}, 1, 500ms};
  simulation.run(20min);
  EXPECT_EQ(simulation.in_use, 1);
  EXPECT_THAT(simulation.policy.doubt_of(0, simulation.now), HasSubstr("--max-latency"));
  simulation.pools[0].conduct.latency = 50ms;
  simulation.run(2min);
  EXPECT_EQ(simulation.in_use, 0);
}

TEST(PoolPolicy, GoesDownTheListPastMutePoolsAndComesBack) {
  Simulation simulation{{{.is_silent = true}, {.is_silent = true}, {}, {}}, {}};
  EXPECT_TRUE(simulation.run(10s, [&] { return simulation.in_use == 2; }));
  EXPECT_EQ(simulation.pools[3].dials, 0);
  simulation.pools[0].conduct = {};
  EXPECT_TRUE(simulation.run(30s, [&] { return simulation.in_use == 0; }));
}

// With events by hand.
class OnePool : public testing::Test {
 public:
  explicit OnePool(Duration timeout = 15s) : policy{timeout, 1} {
    policy.rearrange(std::vector<std::optional<std::size_t>>(1), {});
    EXPECT_EQ(orders_after(0s).size(), 1);
    policy.opened(0, now);
    policy.gave_job(0, job_at(5), "", now);
    policy.choose(now);
  }
  std::vector<PoolPolicy::Order::Kind> orders_after(Duration time) {
    std::vector<PoolPolicy::Order::Kind> kinds;
    for (const auto& order : policy.take_orders(now += time)) kinds.push_back(order.kind);
    return kinds;
  }
  void share(Outcome outcome, Gamble gamble = Gamble::none) {
    const Finding finding{.gamble = gamble, .sent = now += 5s, .outcome = outcome};
    policy.sent_share(0, finding, now);
    policy.heard(0, now);
    policy.settled(0, finding, now);
  }
  [[nodiscard]] std::string complaint() const { return policy.status_of(0, now).complaint; }

  Time now{100h};
  PoolPolicy policy;
};

TEST_F(OnePool, IsAskedForAJobAfterAStaleReply) {
  share(Outcome::stale);
  EXPECT_THAT(orders_after(0s), testing::ElementsAre(PoolPolicy::Order::Kind::ask_for_job));
}

TEST_F(OnePool, IsNotBlamedForAGamble) {
  for (int trial = 0; trial < 20; ++trial) share(Outcome::rejected, Gamble::second_cycle);
  EXPECT_EQ(complaint(), "");
}

TEST_F(OnePool, GetsSharesForReplacedJobsOnlyWhileItTakesThem) {
  EXPECT_FALSE(policy.dares(Gamble::replaced_job)) << "not as its first share";
  share(Outcome::accepted);
  share(Outcome::accepted, Gamble::replaced_job);
  share(Outcome::stale, Gamble::replaced_job);
  EXPECT_TRUE(policy.dares(Gamble::replaced_job));
  share(Outcome::rejected, Gamble::replaced_job);
  EXPECT_FALSE(policy.dares(Gamble::replaced_job));
  EXPECT_TRUE(policy.refuses_replaced_jobs());
}

TEST_F(OnePool, GetsOneTrialOfTheScaledReading) {
  share(Outcome::stale, Gamble::scaled_difficulty);
  EXPECT_TRUE(policy.dares(Gamble::scaled_difficulty));
  share(Outcome::rejected, Gamble::scaled_difficulty);
  EXPECT_FALSE(policy.dares(Gamble::scaled_difficulty) || policy.scales_difficulty());
}

TEST_F(OnePool, WaitsLongerAfterEachRefusedLoginUntilAReload) {
  const Parting refusal{"no", Parting::Cause::refused_login};
  EXPECT_GE(policy.lost(0, refusal, now), 7s);
  for (int again = 0; again < 5; ++again) policy.lost(0, refusal, now);
  EXPECT_THAT(policy.lost(0, refusal, now), testing::AllOf(Ge(150s), Le(5min)));
  EXPECT_THAT(orders_after(1s), testing::IsEmpty());
  policy.rearrange(std::array{std::optional<std::size_t>{0}}, {});
  EXPECT_THAT(orders_after(0s), testing::ElementsAre(PoolPolicy::Order::Kind::dial));
}

class OnePoolWithAShortTimeout : public OnePool {
 public:
  OnePoolWithAShortTimeout() : OnePool{1s} {}
};

TEST_F(OnePoolWithAShortTimeout, KeepsTheTimesOfItsChain) {
  for (std::uint8_t minute = 1; minute <= 21; ++minute) {
    policy.gave_job(0, job_at(5, minute), "", now += 1min);
    EXPECT_EQ(complaint().empty(), minute <= 20);
  }
  EXPECT_THAT(complaint(), HasSubstr("stood still for 21 minutes"));
  for (int hour = 0; hour <= 4; ++hour) {
    policy.wants(0, "randomx", "", now += 1h);
    EXPECT_EQ(complaint().empty(), hour <= 3);
  }
  policy.gave_job(0, job_at(6), "", now);
  EXPECT_EQ(complaint(), "");
}

}  // namespace
}  // namespace corella::test
