#include <future>
#include <thread>

#include "pow/fidelity.hpp"
#include "pow/keys.hpp"
#include "solver/benchmark.hpp"
#include "solver/self_test.hpp"
#include "tests/fixtures.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "worker/miner.hpp"

namespace corella::test {
namespace {

// The reference trimmer, with a chance to spoil each graph.
class Saboteur final : public Trimmer {
 public:
  using Spoil = std::function<void(Survivors&, const std::stop_token&)>;
  explicit Saboteur(Spoil spoil) : spoil_{std::move(spoil)} {}

  [[nodiscard]] unsigned concurrency() const override { return 1; }
  [[nodiscard]] unsigned rounds() const override { return real_->rounds(); }
  [[nodiscard]] std::uint64_t memory_bytes() const override { return 0; }
  [[nodiscard]] std::string description() const override { return {}; }
  std::optional<Survivors> trim(const Keys& keys, const Goal& goal,
                                std::stop_token abandon) override {
    auto survivors = must(real_->trim(keys, goal, {}));
    spoil_(survivors, abandon);
    return abandon.stop_requested() ? std::nullopt : std::optional{survivors};
  }
  RecoveredEdges recover(const Keys& keys, std::span<const std::uint32_t> u_nodes) override {
    return real_->recover(keys, u_nodes);
  }
  std::vector<StageProfile> profile(const Keys& /*keys*/, const Goal& /*goal*/) override {
    return {};
  }

 private:
  std::unique_ptr<Trimmer> real_ = make_cpu_trimmer({12});
  Spoil spoil_;
};

std::string self_test_with(const std::function<void(Survivors&)>& spoil) {
  Saboteur trimmer{[&](Survivors& survivors, const auto&) { spoil(survivors); }};
  return error_of([&] { self_test(trimmer, {12}); });
}

TEST(SelfTestOfAFaultyDevice, Fails) {
  EXPECT_THAT(self_test_with([](Survivors& left) { left.edges.clear(); }),
              HasSubstr("self_test: "));
  EXPECT_THAT(self_test_with([](Survivors& left) { left.dropped = 1; }), HasSubstr("1 dropped"));
  EXPECT_THAT(self_test_with([](Survivors&) { throw Error{Fault::device, "launch failed"}; }),
              HasSubstr("launch failed"));
}

TEST(Pipeline, NeverPassesOnAnInventedCycle) {
  const auto shift = [](Survivors& left) {
    for (Edge& edge : left.edges) edge.v ^= 2;
  };
  EXPECT_THAT(self_test_with(shift), HasSubstr("miscomputed"));
}

TEST(Fidelity, HasTheExactPoissonInterval) {
  const auto ten = fidelity_of(10, 420, 42);
  EXPECT_DOUBLE_EQ(ten.estimate, 1);
  EXPECT_NEAR(ten.low, 0.4795, 1e-4);
  EXPECT_NEAR(ten.high, 1.8390, 1e-4);
  EXPECT_NEAR(fidelity_of(0, 42, 42).high, 3.689, 1e-3);
}

TEST(HangDetector, SuspectsAHangOnlyWhileWorkIsInFlight) {
  HangDetector hangs;
  EXPECT_FALSE(hangs.hung(Time{1h}));
  hangs.expect_by(Time{1h + 30s});
  EXPECT_FALSE(hangs.hung(Time{1h + 29s}));
  EXPECT_TRUE(hangs.hung(Time{1h + 31s}));
}

TEST(HangDetector, NoticesOneLaneHangingWhileTheOtherGoesOn) {
  HangDetector hangs;
  const Time stuck = hangs.expect_by(Time{30s});
  for (Time now; now < Time{40s}; now += 1s) {
    hangs.done(hangs.expect_by(now + 30s));
    EXPECT_EQ(hangs.hung(now), now > Time{30s});
  }
  hangs.done(stuck);
  EXPECT_FALSE(hangs.hung(Time{1h}));
}

TEST(Miner, GivesUpTheRunningGraphForANewTipAndReportsIt) {
  std::promise<void> running;
  std::promise<protocol::Switched> switched;
  bool has_run = false;
  Saboteur endless{[&](Survivors&, const std::stop_token& abandon) {
    if (!abandon.stop_possible()) return;  // the self-test
    if (std::exchange(has_run, true)) throw Error{Fault::device, "enough"};
    running.set_value();
    while (!abandon.stop_requested()) std::this_thread::sleep_for(1ms);
  }};
  HangDetector hangs;
  Miner miner{{12, 42}, hangs, [&](const auto& message) {
                if (const auto* const report = std::get_if<protocol::Switched>(&message))
                  switched.set_value(*report);
              }};
  auto ending =
      std::async(std::launch::async, [&] { return error_of([&] { miner.run(endless, [] {}); }); });
  miner.assign({1, Bytes{1}, 0, 1, true});
  running.get_future().wait();
  miner.assign({2, Bytes{2}, 0, 0, true});
  EXPECT_EQ(switched.get_future().get().job, 2);
  EXPECT_EQ(miner.progress().abandoned_graphs, 1);
  EXPECT_EQ(miner.progress().state, protocol::Activity::idle);
  miner.assign({3, Bytes{3}, 0, 1, false});
  EXPECT_EQ(ending.get(), "device: enough");
}

TEST(Miner, RestsForTheShareOfTheTimeThatItsIntensityLeaves) {
  constexpr Duration kWork = 10ms;
  std::vector<Time> starts;
  Saboteur slow{[&](Survivors&, const std::stop_token& abandon) {
    if (!abandon.stop_possible()) return;  // the self-test
    starts.push_back(Clock::now());
    if (starts.size() == 3) throw Error{Fault::device, "enough"};
    std::this_thread::sleep_for(kWork);
  }};
  HangDetector hangs;
  Miner miner{{12, 42}, hangs, [](const auto&) {}, 20};
  miner.assign({1, Bytes{1}, 0, 3, false});
  EXPECT_EQ(error_of([&] { miner.run(slow, [] {}); }), "device: enough");
  EXPECT_GE(starts.at(2) - starts.at(0), 2 * 5 * kWork);
}

}  // namespace
}  // namespace corella::test
