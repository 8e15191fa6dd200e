#include "master/rig/rig.hpp"

#include <cmath>
#include <random>

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class RigPolicy : public testing::Test {
 public:
  Rig rig_of(const std::vector<SelectedDevice>& devices) {
    return {
        devices,
        {.cards = {{.temperature_limits = TemperatureLimits{85, 70}}}},
        {.start = [this](std::size_t, const auto& device) { return note("start " + device); },
         .send = [this](std::size_t worker, const auto&) { note(formatted("pause {}", worker)); },
         .kill = [this](std::size_t worker, const auto&) { note(formatted("kill {}", worker)); },
         .give_job = [this](std::size_t worker) { note(formatted("job {}", worker)); },
         .note_graphs = [](std::uint64_t, std::uint64_t) {},
         .note = [](log::Level, const auto&) {},
         .died = [this](const WorkerStatus& worker) { dead.push_back(worker.device); }},
        now};
  }
  std::vector<std::string> actions_after(Duration time) {
    rig.tick(now += time);
    return std::exchange(actions, {});
  }
  void fail_until_set_aside(std::size_t worker) {
    for (unsigned failure = 1; failure < Rig::kMostFailures; ++failure) {
      rig.ended(worker, "broken", now);
      EXPECT_EQ(rig.status()[worker].state, WorkerState::restarting);
      EXPECT_EQ(actions_after(1min).size(), 1);
    }
    dead.clear();
    rig.ended(worker, "broken", now);
    EXPECT_EQ(rig.status()[worker].state, WorkerState::set_aside);
    EXPECT_THAT(dead, ElementsAre(rig.status()[worker].device));
  }
  int note(std::string action) {
    actions.push_back(std::move(action));
    return 100;
  }

  Time now;
  std::vector<std::string> actions;
  std::vector<std::string> dead;
  Rig rig = rig_of({{{"cuda:0"}}, {{"cuda:1"}}});
};

TEST_F(RigPolicy, StartsWorkersInTurnAndGivesEachAJobOnceItIsReady) {
  EXPECT_THAT(actions_after(0s), ElementsAre("start cuda:0"));
  EXPECT_THAT(actions_after(250ms), ElementsAre("start cuda:1"));
  rig.take(1, protocol::Ready{}, now);
  EXPECT_THAT(actions_after(1h), ElementsAre("job 1"));
  EXPECT_THAT(rig.ready_workers(), ElementsAre(1));
}

TEST_F(RigPolicy, TriesASetAsideCardAtLongIntervalsWhileAnotherMines) {
  actions_after(1s);
  fail_until_set_aside(0);
  for (int trial = 0; trial < 3; ++trial) {
    EXPECT_THAT(actions_after(10min - 1s), IsEmpty());
    EXPECT_THAT(actions_after(1s), ElementsAre("start cuda:0"));
    if (trial < 2) rig.ended(0, "still broken", now);
  }
  rig.trust(0);
  rig.ended(0, "a mishap", now);
  EXPECT_THAT(actions_after(0s), ElementsAre("start cuda:0"));
}

TEST_F(RigPolicy, TriesASetAsideCardAtOnceForAnotherPuzzle) {
  std::ignore = actions_after(1s);
  fail_until_set_aside(0);
  rig.stop_all();
  rig.forgive_all();
  rig.start_all(now);
  EXPECT_THAT(actions_after(0s), testing::Contains("start cuda:0"));
}

TEST(Productivity, KeepsItsSpeedWhenReportsComeInABurst) {
  Productivity productivity{42};
  Time now;
  for (int second = 0; second < 10; ++second) productivity.note_report(2, now += 1s);
  now += 300s;
  for (int second = 0; second < 300; ++second) productivity.note_report(2, now += 1ms);
  EXPECT_NEAR(productivity.graphs_per_second(), 2, 0.01);
}

TEST_F(RigPolicy, DoesNotPutOffTheTrialOfASetAsideCardForAPause) {
  actions_after(1s);
  fail_until_set_aside(0);
  rig.stop_all();
  rig.ended(1, "signal 9", now);
  EXPECT_THAT(actions_after(11min), testing::Each(testing::StartsWith("kill")));
  rig.start_all(now);
  EXPECT_THAT(actions_after(1s), ElementsAre("start cuda:0", "start cuda:1"));
}

TEST_F(RigPolicy, JudgesACardsSpeedOnlyByItsTimeWithWork) {
  using protocol::Activity;
  actions_after(1s);
  rig.take(0, protocol::Ready{}, now);
  for (int second = 0; second < 50; ++second)
    rig.take(0, protocol::Progress{.state = Activity::idle}, now += 1s);
  for (std::uint64_t graphs = 0; graphs <= 20; graphs += 4)
    rig.take(0, protocol::Progress{.state = Activity::mining, .graphs = graphs}, now += 1s);
  EXPECT_DOUBLE_EQ(rig.status()[0].graphs_per_second, 4);
}

TEST_F(RigPolicy, MinesWithoutAMissingCardAndGivesUpOnceNoneIsLeft) {
  rig = rig_of({{{"cuda:0"}}, {{"2"}, "there is no device 2"}});
  EXPECT_THAT(actions_after(1s), ElementsAre("start cuda:0"));
  EXPECT_THAT(MiningStatus{.workers = rig.status()}.problems().back(), HasSubstr("no device 2"));
  fail_until_set_aside(0);
  EXPECT_THAT(error_of([&] { rig.tick(now); }), HasSubstr("no worker is left"));
}

TEST_F(RigPolicy, StartsAWorkerAgainOnlyOnceItsProcessHasGoneAndCountsNoFailure) {
  actions_after(1s);
  rig.stop_all();
  rig.start_all(now);
  EXPECT_THAT(actions_after(1s), ElementsAre("kill 0", "kill 1"));
  rig.ended(1, "signal 9", now);
  EXPECT_THAT(actions_after(0s), ElementsAre("start cuda:1"));
  EXPECT_EQ(rig.status()[1].restarts, 0);
  EXPECT_EQ(rig.status()[1].last_error, "");
}

TEST_F(RigPolicy, PausesAHotCardUntilItHasCooled) {
  actions_after(1s);
  rig.take(0, protocol::Ready{}, now);
  for (const double celsius : {84, 85, 71, 70})
    rig.take(0, protocol::Progress{.celsius = celsius}, now);
  EXPECT_THAT(actions, ElementsAre("job 0", "pause 0", "job 0"));
}

TEST(Productivity, AFalseDroughtIsRarerThanOnceInTenYearsAtAnySpeed) {
  for (const double speed : {0.2, 1.0, 7.6, 15.0, 1000.0}) {
    const auto drought = static_cast<double>(improbable_drought(42, speed));
    const double cycles_in_ten_years = speed * 10 * 365 * 86'400 / 42;
    EXPECT_THAT(cycles_in_ten_years * std::exp(-drought / 42), testing::DoubleNear(0.1, 0.01));
  }
}

TEST(Productivity, RaisesNoAlarmOverAHealthyWeekAndSoonAfterTheCyclesThinOut) {
  Productivity productivity{42};
  std::mt19937 random{5};
  Time now;
  const auto mine = [&](Duration time, double fidelity) {
    bool alarm = false;
    for (const Time end = now + time; now < end; now += 10s) {
      int cycles = fidelity > 0 ? std::poisson_distribution{fidelity * 80 / 42}(random) : 0;
      for (; cycles > 0; --cycles) productivity.note_cycle();
      productivity.note_report(80, now);
      alarm = alarm || productivity.is_in_drought() || productivity.lacks_cycles();
    }
    return alarm;
  };
  EXPECT_FALSE(mine(7 * 24h, 1));
  EXPECT_DOUBLE_EQ(productivity.graphs_per_second(), 8);
  EXPECT_TRUE(mine(10min, 0.15));
  mine(10min, 1);
  EXPECT_FALSE(mine(1h, 1));
  mine(2min, 0);
  EXPECT_TRUE(productivity.is_in_drought());
}

TEST(Productivity, NoticesThatASlowCardLosesThreeCyclesInFour) {
  for (const unsigned graphs_a_cycle : {42U, 4 * 42U}) {
    Productivity productivity{42};
    Time now;
    for (int cycle = 0; cycle < 100; ++cycle) {
      productivity.note_report(graphs_a_cycle, now += graphs_a_cycle * 2s);
      productivity.note_cycle();
    }
    EXPECT_EQ(productivity.lacks_cycles(), graphs_a_cycle > 42);
  }
}

TEST(Productivity, NoticesWhenMostGraphsAreAbandonedAndForgetsIt) {
  Productivity productivity{42};
  Time now;
  const auto abandons_most = [&](std::uint64_t finished, std::uint64_t abandoned) {
    for (int report = 0; report < 10; ++report)
      productivity.note_report(finished, now += 10s, abandoned);
    return productivity.abandons_most();
  };
  EXPECT_FALSE(abandons_most(1, 2));
  EXPECT_TRUE(abandons_most(4, 6));
  EXPECT_FALSE(abandons_most(7, 6));
}

TEST(Problems, NameTheLikelyCauseOfSharesThatAreRarerThanHourly) {
  const auto problems_at = [](std::uint64_t difficulty) {
    return MiningStatus{.puzzle = {32},
                        .pools = {{"pool", PoolState::in_use}},
                        .share_difficulty = difficulty,
                        .cycles_a_share = static_cast<double>(difficulty),
                        .workers = {{.state = WorkerState::mining, .graphs_per_second = 1}}}
        .problems();
  };
  EXPECT_THAT(problems_at(85), IsEmpty());
  EXPECT_THAT(problems_at(86), ElementsAre(HasSubstr("too high for this rig")));
  EXPECT_THAT(problems_at(16'384), ElementsAre(HasSubstr("too high for this rig")));
}

}  // namespace
}  // namespace corella::test
