#include "worker/work_source.hpp"

#include "pow/keys.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(WorkSource, WaitsForAJobAndStopsOnOneThirtyMinutesOld) {
  WorkSource work;
  const Time start{1h};
  EXPECT_FALSE(work.has_work(start));
  work.assign({1, Bytes{0}, 0, 10}, start);
  EXPECT_TRUE(work.has_work(start + 30min - 1s));
  EXPECT_FALSE(work.has_work(start + 30min));
}

TEST(WorkSource, TakesEachNonceOnceAndWraps) {
  WorkSource work;
  work.assign({7, Bytes{0}, UINT64_MAX, 2}, {});
  EXPECT_EQ(work.take().nonce, UINT64_MAX);
  EXPECT_EQ(work.take().keys, grin_keys(Bytes{0}, 0));
  EXPECT_FALSE(work.has_work({}));
}

TEST(WorkSource, AbandonsGraphsOnANewTipAndOnlyThen) {
  WorkSource work;
  work.assign({1, Bytes{1}, 0, 9, true}, {});
  const auto first = work.take();
  work.assign({2, Bytes{2}, 0, 9, false}, {});
  EXPECT_FALSE(first.abandon.stop_requested());
  work.assign({3, Bytes{3}, 0, 9, true}, {});
  EXPECT_TRUE(first.abandon.stop_requested());
  EXPECT_FALSE(work.take().abandon.stop_requested());
}

}  // namespace
}  // namespace corella::test
