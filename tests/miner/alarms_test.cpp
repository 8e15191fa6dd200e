#include "miner/alarms.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

// Over an hour, with the second at which each came.
std::vector<std::string> alarms_while(const std::function<bool(int second)>& is_there) {
  Alarms alarms{15s};
  std::vector<std::string> heard;
  for (int second = 0; second < 3600; ++second) {
    const std::vector<Problem> problems(is_there(second) ? 1 : 0,
                                        {"card", formatted("since {}", second)});
    for (const auto& alarm : alarms.note(problems, Time{} + second * 1s))
      heard.push_back(
          formatted("{} {} {}", second, alarm.is_raised ? "raised" : "cleared", alarm.text));
  }
  return heard;
}

TEST(Alarms, AreRaisedOnceForWhatLastsAndClearedWithTheSameText) {
  EXPECT_THAT(alarms_while([](int second) { return second < 1000; }),
              testing::ElementsAre("60 raised since 60", "1029 cleared since 60"));
  EXPECT_THAT(alarms_while([](int second) { return second % 100 < 50; }), testing::IsEmpty());
}

TEST(Alarms, TakeShortBreaksForOneProblemAndLimitOneThatFlaps) {
  EXPECT_EQ(alarms_while([](int second) { return second % 20 < 5; }).size(), 1);
  EXPECT_EQ(alarms_while([](int second) { return second % 120 < 80; }).size(), 2 * 6);
}

}  // namespace
}  // namespace corella::test
