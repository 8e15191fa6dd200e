#include "master/failover.hpp"

#include "master/standing.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
constexpr auto kLive = Failover::State::live;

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

TEST(Failover, RedialsALostPoolAtOnceBeforeTryingTheBackup) {
  Failover failover{2, 15s, 1};
  EXPECT_THAT(failover.take_due(Time{}), ElementsAre(0));
  failover.heard_job(0, kLive, Time{});
  for (const Time reset : {Time{110s}, Time{220s}}) {
    EXPECT_EQ(failover.lost(0, reset), 0s);
    EXPECT_THAT(failover.take_due(reset), ElementsAre(0));
    failover.heard_job(0, kLive, reset);
  }
}

TEST(Failover, GoesDownTheListAndKeepsTryingThePrimary) {
  Failover failover{3, 15s, 1};
  Time now{};
  EXPECT_THAT(failover.take_due(now), ElementsAre(0));
  failover.lost(0, now);
  EXPECT_THAT(failover.take_due(now), ElementsAre(0, 1));
  failover.heard_job(1, kLive, now);
  EXPECT_EQ(failover.best(), 1);
  for (int attempt = 0; attempt < 50; ++attempt) {
    failover.lost(0, now);
    EXPECT_THAT(failover.take_due(now), IsEmpty());
    EXPECT_THAT(failover.take_due(now += 10s), ElementsAre(0));
  }
  failover.heard_job(0, kLive, now);
  EXPECT_EQ(failover.best(), 0);
}

TEST(Failover, DoesNotSpinOnAPoolThatHangsUpAfterEachJob) {
  Failover failover{1, 15s, 1};
  failover.heard_job(0, kLive, Time{});
  EXPECT_EQ(failover.lost(0, Time{}), 0s);
  failover.heard_job(0, kLive, Time{});
  EXPECT_GT(failover.lost(0, Time{}), 0s);
}

TEST(Failover, KeepsToTheBackupUntilAPoolThatKeptHangingUpHasStayed) {
  Failover failover{2, 15s, 1};
  Time now{};
  for (int visit = 0; visit < 2; ++visit) {
    failover.heard_job(0, kLive, now);
    failover.lost(0, now += 1s);
  }
  failover.heard_job(1, kLive, now);
  failover.heard_job(0, kLive, now);
  for (const auto& [wait, best] : {std::pair{9s, 1}, {1s, 0}}) {
    EXPECT_THAT(failover.take_due(now += wait), IsEmpty());
    EXPECT_EQ(failover.best(), best);
  }
}

TEST(Failover, DialsLaterPoolsWhileEarlierOnesStayMute) {
  Failover failover{5, 15s, 1};
  for (int pool = 0; pool < 5; ++pool) {
    EXPECT_THAT(failover.take_due(Time{pool * 2500ms}), ElementsAre(pool));
    EXPECT_THAT(failover.take_due(Time{(pool * 2500ms) + 2s}), IsEmpty());
  }
}

TEST(Failover, PrefersAPoolThatPaysToOneThatOnlyGivesWork) {
  Failover failover{2, 15s, 1};
  failover.heard_job(0, kLive, Time{});
  failover.set_doubtful(0, true);
  EXPECT_EQ(failover.best(), 0);
  EXPECT_THAT(failover.take_due(Time{}), ElementsAre(1));
  failover.heard_job(1, kLive, Time{});
  EXPECT_EQ(failover.best(), 1);
  failover.heard_job(1, Failover::State::resting, Time{});
  EXPECT_EQ(failover.best(), 0);
  EXPECT_FALSE(failover.is_outranked(1));
  failover.set_doubtful(0, false);
  EXPECT_TRUE(failover.is_outranked(1));
}

TEST(Failover, WaitsLongerAfterEachRefusedLoginUpToMinutes) {
  Failover failover{1, 15s, 1};
  EXPECT_GE(failover.refused(0, Time{}), 7s);
  EXPECT_GE(failover.refused(0, Time{}), 15s);
  for (int refusal = 0; refusal < 4; ++refusal) {
    failover.heard_job(0, kLive, Time{});  // some pools send one before they refuse
    failover.refused(0, Time{});
  }
  EXPECT_THAT(failover.refused(0, Time{}), testing::AllOf(testing::Ge(150s), testing::Le(5min)));
}

class PoolStanding : public testing::Test {
 public:
  // Returns how often the pool was benched.
  int shares(int count, Outcome outcome, Duration apart = 5s) {
    int benchings = 0;
    for (; count > 0; --count)
      benchings += standing.note_share({.outcome = outcome, .reason = "no"}, now += apart) ? 1 : 0;
    return benchings;
  }

  Time now{100h};
  Standing standing{15s};
};

TEST_F(PoolStanding, FallsWithinFiveLostSharesHoweverLongTheGoodRun) {
  for (const Outcome loss : {Outcome::rejected, Outcome::stale, Outcome::unanswered}) {
    shares(10'000, Outcome::accepted);
    EXPECT_EQ(shares(4, loss), 0);
    EXPECT_FALSE(standing.complaint(now));
    EXPECT_EQ(shares(1, loss), 1);
    EXPECT_THAT(must(standing.complaint(now)), HasSubstr(name_of(loss)));
    EXPECT_TRUE(standing.is_doubtful(now));
  }
}

TEST_F(PoolStanding, NamesTheCommonestOfTheLatestLosses) {
  shares(4, Outcome::rejected), shares(1, Outcome::unanswered);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("rejected, as no. Check --algo"));
  shares(1, Outcome::stale);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("rejected"));
  shares(2, Outcome::stale);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("stale, as no. Check the pool's status"));
}

TEST_F(PoolStanding, ForgivesABurstOfLossesButNotASteadyStream) {
  EXPECT_EQ(shares(50, Outcome::stale, 1ms) + shares(3, Outcome::accepted), 0);
  EXPECT_EQ(shares(50, Outcome::unanswered, 0s) + shares(3, Outcome::accepted), 0);
  EXPECT_EQ(shares(5000, Outcome::rejected, 1ms), 1);
}

TEST_F(PoolStanding, FallsWhenMostSharesAreLost) {
  for (int round = 0; round < 7; ++round)
    shares(1, Outcome::accepted), shares(2, Outcome::rejected);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("less than half"));
}

TEST_F(PoolStanding, FallsWhenAFewAcceptedSharesStandBetweenLongerRunsOfLostOnes) {
  int benchings = 0;
  for (int round = 0; round < 3; ++round)
    benchings += shares(3, Outcome::accepted) + shares(4, Outcome::rejected);
  EXPECT_EQ(benchings, 1);
}

TEST_F(PoolStanding, GivesTrialsAtGrowingWaitsAndEndsThemAtTheFirstLoss) {
  shares(5, Outcome::rejected);
  for (const Duration wait : {5min, 10min, 20min, 40min, 60min, 60min}) {
    EXPECT_TRUE(standing.is_doubtful(now + wait - 1s));
    EXPECT_FALSE(standing.is_doubtful(now += wait));
    EXPECT_EQ(shares(1, Outcome::rejected), 1);
  }
  shares(3, Outcome::accepted);
  EXPECT_FALSE(standing.complaint(now) || standing.is_doubtful(now));
}

TEST_F(PoolStanding, DoubtsARepeatedJobAcrossConnectionsUntilItChanges) {
  standing.note_job(job_at(5), 32, now);
  standing.note_no_job();
  standing.note_job(job_at(5), 32, now += 11min);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("repeating one job"));
  standing.note_job(job_at(6), 32, now);
  EXPECT_FALSE(standing.is_doubtful(now));
}

TEST_F(PoolStanding, DoubtsFreshJobsOnAChainThatStandsStill) {
  for (std::uint8_t minute = 0; minute <= 21; ++minute) {
    standing.note_job(job_at(5, minute), 32, now += 1min);
    EXPECT_EQ(standing.is_doubtful(now), minute > 20);
  }
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("stands still at height 5"));
  standing.note_job(job_at(6), 32, now);
  EXPECT_FALSE(standing.is_doubtful(now));
}

TEST_F(PoolStanding, ComplainsOfHoursWithOtherAlgorithmsAlone) {
  for (int hour = 0; hour <= 4; ++hour) {
    standing.note_other_algorithm(now += 1h);
    EXPECT_EQ(standing.complaint(now).has_value(), hour > 3);
  }
  standing.note_job(job_at(5), 32, now);
  EXPECT_FALSE(standing.complaint(now));
}

TEST_F(PoolStanding, NamesTheRightAlgoForItsChain) {
  const stratum::Job mwc{.pre_pow = make_pre_pow({.version = kMwcVersion})};
  standing.note_job(job_at(5), 31, now);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("Use --algo C32"));
  standing.note_job(mwc, 32, now);
  EXPECT_THAT(must(standing.complaint(now)), HasSubstr("Use --algo C31"));
  for (const auto edge_bits : {std::optional{31U}, {29U}, {}}) {
    standing.note_job(mwc, edge_bits, now);
    EXPECT_FALSE(standing.is_doubtful(now));
  }
}

}  // namespace
}  // namespace corella::test
