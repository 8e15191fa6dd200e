#include "trimmer/planning/arena.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Arena, ReusesTheLowestBytesThatAreFreeForAWholeLifetime) {
  Arena arena{1, 4096};
  EXPECT_EQ(arena.place("early", 1000, Lifetime::of_rounds(1, 2)).offset, 0);
  EXPECT_EQ(arena.place("always", 256, Lifetime::from_round(1)).offset, 1024);
  EXPECT_EQ(arena.largest_gap(Lifetime::of_rounds(2, 3)), 0);
  EXPECT_EQ(arena.largest_gap(Lifetime::of_rounds(3, 4)), 1024);
  EXPECT_EQ(arena.place("too large", 2048, Lifetime::of_rounds(3, 4)).offset, 1280);
  EXPECT_EQ(arena.place("late", 512, Lifetime::of_rounds(3, 4)).offset, 0);
  EXPECT_EQ(arena.part_bytes(), 3328);
  EXPECT_TRUE(arena.fits());
  arena.place("one too many", 1024, Lifetime::of_rounds(4, 4));
  EXPECT_FALSE(arena.fits());
}

TEST(Arena, TellsThePhasesOfARoundApart) {
  Arena arena{1, 0};
  arena.place("mail", 256, {{1, Moment::middle}, {1, Moment::middle}});
  EXPECT_EQ(arena.place("bitmap", 256, {{1, Moment::end}, {2, Moment::start}}).offset, 0);
  EXPECT_EQ(arena.place("labels", 256, Lifetime::of_rounds(2, 2)).offset, 256);
}

TEST(Arena, DealsBlocksOutOverItsParts) { EXPECT_EQ(Arena(4, 0).bytes_for(9, 100), 300); }

}  // namespace
}  // namespace corella::test
