#include "gpu/pci.hpp"
#include "support/files.hpp"
#include "tests/fixtures.hpp"
#include "trimmer/paging_detector.hpp"

namespace corella::test {
namespace {

TEST(Desktop, KeepsATenthOfItsCardAndAtLeast768MiB) {
  const auto usable = [](std::uint64_t memory, std::optional<std::uint64_t> kept_free = {}) {
    const gpu::DeviceInfo card{.may_serve_desktop = true, .memory_bytes = memory};
    return limits_of(card, memory, {.kept_free = kept_free}).memory_bytes;
  };
  EXPECT_EQ(usable(20 * kGiB), 18 * kGiB);
  EXPECT_EQ(usable(6 * kGiB), (6 * kGiB) - (768 * kMiB));
  EXPECT_EQ(usable(6 * kGiB, 0), (6 * kGiB) - (192 * kMiB));
  EXPECT_EQ(usable(6 * kGiB, kGiB), (5 * kGiB) - (192 * kMiB));
  EXPECT_EQ(usable(6 * kGiB, 7 * kGiB), 0);
}

TEST(Desktop, IsOnTheCardWithAnEnabledConnector) {
  const TemporaryFolder devices;
  replace_file(devices.path() / "dark/drm/card0/card0-DP-1/enabled", "disabled\n");
  replace_file(devices.path() / "lit/drm/card1/card1-DP-2/enabled", "disabled\n");
  replace_file(devices.path() / "lit/drm/card1/card1-HDMI-A-1/enabled", "enabled\n");
  EXPECT_FALSE(gpu::has_lit_display("dark", devices.path()));
  EXPECT_TRUE(gpu::has_lit_display("lit", devices.path()));
  EXPECT_FALSE(gpu::has_lit_display("absent", devices.path()));
}

TEST(PagingDetector, SpeaksOnceForEachSpellOfSlowGraphs) {
  PagingDetector detector{1s};
  std::string spoke;
  for (const int seconds : {9, 9, 9, 3, 9, 9, 9, 9, 9, 9, 1, 5, 5, 5, 5})
    spoke += detector.begins_with(seconds * 1s) ? '!' : '.';
  EXPECT_EQ(spoke, ".......!......!");
}

}  // namespace
}  // namespace corella::test
