#include "cli/common/findings.hpp"

#include <gtest/gtest.h>

namespace corella::cli {
namespace {

TEST(Bounty, NamesTwoCardsHoweverADriverSpellsThem) {
  EXPECT_EQ(bounty_mark_for("NVIDIA GeForce RTX 4070 Ti"), 1.2);
  EXPECT_EQ(bounty_mark_for("AMD Radeon RX 6900 XT (radeonsi, navi21, LLVM 19.1.7)"), 1.0);
  EXPECT_EQ(bounty_mark_for("NVIDIA GeForce RTX 4070 Ti SUPER"), std::nullopt);
  EXPECT_EQ(bounty_mark_for("NVIDIA GeForce RTX 4070"), std::nullopt);
}

}  // namespace
}  // namespace corella::cli
