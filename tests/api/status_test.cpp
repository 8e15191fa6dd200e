#include "api/metrics.hpp"
#include "api/site.hpp"
#include "sensors/watcher.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Account, CreditsEachAcceptedShareWithItsDifficulty) {
  Account account;
  const Effort effort{.graphs = 840, .seconds = 100, .proof_size = 42, .cycles_a_share = 4};
  EXPECT_FALSE(account.yield_of({.seconds = 1}).fidelity);
  EXPECT_FALSE(account.yield_of({.seconds = 1}).credited_graphs_per_second);
  // With no share yet, the interval reaches to 3.689 of them.
  EXPECT_NEAR(must(account.yield_of(effort).credited_graphs_per_second).high, 3.689 * 4 * 0.42,
              1e-3);

  for (const auto& [outcome, difficulty] : {std::pair{Outcome::accepted, 4U},
                                            {Outcome::accepted, 16U},
                                            {Outcome::rejected, 4U},
                                            {Outcome::below_target, 4U},
                                            {Outcome::invalid, 1U}}) {
    account.open();
    account.settle(outcome, difficulty);
  }
  const Yield yield = account.yield_of(effort);
  EXPECT_DOUBLE_EQ(yield.mean_graphs_per_second, 8.4);
  EXPECT_DOUBLE_EQ(must(yield.credited_graphs_per_second).estimate, 8.4);
  EXPECT_DOUBLE_EQ(must(yield.fidelity).estimate, 0.2);
  // Less certain than two equal shares would be.
  EXPECT_GT(must(yield.credited_graphs_per_second).high, poisson_estimate(2, 4.2).high);
}

TEST(Metrics, KeepAWorkersTextInsideItsLabelAndLeaveOutAbsentSensors) {
  const auto text = api::metrics_text({.workers = {{.device = "cpu", .name = "a\"} 1\nb\\"}}});
  EXPECT_THAT(text, HasSubstr(R"(name="a\"} 1\\x0ab\\",)"));
  EXPECT_THAT(text, testing::Not(HasSubstr("\ncorella_temperature_celsius")));
}

TEST(Site, RefusesToPassOffOldFiguresAsCurrent) {
  api::Site site;
  const Time start = Clock::now();
  site.update(
      {.pools = {{"a pool", PoolState::in_use}}, .workers = {{.state = WorkerState::mining}}},
      start);
  for (const auto* path : {"/health", "/metrics", "/api/v1/status", "/live", "/", "/stat"}) {
    EXPECT_EQ(site.get({path}, start + 1s).status, 200);
    EXPECT_EQ(site.get({path}, start + 11s).status, 503);
  }
}

TEST(History, KeepsAnHourInStepsOfFiveSeconds) {
  api::History history;
  for (int second = 0; second < 4000; ++second)
    history.note({.seconds = 1.0 * second, .workers = {{}}});
  EXPECT_THAT(history.json(), HasSubstr(R"("next":800,)"));
  EXPECT_THAT(history.json(), HasSubstr(R"("samples":[{"seconds":400.0,)"));
}

TEST(Watcher, ForgetsAReadingThatHasGrownOld) {
  const sensors::Watcher watcher{[] { return sensors::Reading{.celsius = 60}; }};
  while (!watcher.latest(Clock::now()).celsius) std::this_thread::yield();
  EXPECT_EQ(watcher.latest(Clock::now() + 1min), sensors::Reading{});
}

}  // namespace
}  // namespace corella::test
