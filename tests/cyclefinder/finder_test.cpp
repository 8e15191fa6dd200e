#include "cyclefinder/finder.hpp"

#include <atomic>
#include <future>

#include "cyclefinder/pool.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Finder, FindsCyclesThatShareEdges) {
  const std::vector<Edge> edges{{0, 0}, {2, 1}, {3, 2}, {1, 3}, {3, 4}, {1, 5}};
  EXPECT_EQ(find_cycles(edges, Family::cuckatoo, 4).cycles.size(), 2);
  EXPECT_TRUE(find_cycles(edges, Family::cuckatoo, 6).cycles.empty());
  EXPECT_TRUE(find_cycles({}, Family::cuckatoo, 42).cycles.empty());
}

TEST(Finder, MeetsAtEqualNodesInCuckarooAndNeverTurnsBack) {
  // Three ways from U node 0 to U node 1, and a tree that a walk of six could go round.
  const std::vector<Edge> edges{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {0, 2},
                                {1, 2}, {7, 4}, {7, 5}, {7, 6}};
  EXPECT_EQ(find_cycles(edges, Family::cuckaroo, 4).cycles.size(), 3);
  for (const unsigned length : {2U, 6U, 8U})
    EXPECT_TRUE(find_cycles(edges, Family::cuckaroo, length).cycles.empty()) << length;
  const std::vector<Edge> doubled{{3, 5}, {3, 4}, {3, 5}, {3, 5}};
  EXPECT_THAT(find_cycles(doubled, Family::cuckaroo, 2).cycles,
              testing::ElementsAre(Cycle{{3, 5}, {3, 5}}));
}

TEST(Finder, GivesUpOnADenseGraphAndSaysSo) {
  std::vector<Edge> edges;
  edges.reserve(1600);
  for (std::uint32_t i = 0; i < 1600; ++i) edges.push_back({i / 40, i % 40});
  const auto no_cycles = find_cycles(edges, Family::cuckatoo, 42, {.steps = 100'000});
  EXPECT_FALSE(no_cycles.complete);
  const auto too_many = find_cycles(edges, Family::cuckatoo, 8, {.cycles = 5});
  EXPECT_FALSE(too_many.complete);
  EXPECT_EQ(too_many.cycles.size(), 5);
}

// As a faulty device may return: without a limit, building this graph takes five billion steps.
TEST(Finder, GivesUpOnACrowdedNodeAndSaysSo) {
  std::vector<Edge> star;
  star.reserve(100'000);
  for (std::uint32_t v = 0; v < 100'000; ++v) star.push_back({0, v});
  EXPECT_FALSE(find_cycles(star, Family::cuckatoo, 42, {.steps = 100'000}).complete);
}

TEST(FinderPool, PushesBackWhenFullAndRunsEveryTask) {
  std::atomic<int> done = 0;
  std::promise<void> started;
  std::promise<void> released;
  {
    FinderPool pool{1, 1};
    pool.submit([&] {
      started.set_value();
      released.get_future().wait();
      ++done;
    });
    started.get_future().wait();
    pool.submit([&] { ++done; });
    const std::jthread blocked{[&] {
      pool.submit([&] { ++done; });
      EXPECT_GE(done, 1);
    }};
    released.set_value();
  }
  EXPECT_EQ(done, 3);
}

}  // namespace
}  // namespace corella::test
