#include "gpu/imitation.hpp"

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Imitation, TakesAnArchitectureHoweverItIsTyped) {
  EXPECT_EQ(gpu::parse_imitation(" SM_89\r\n"), "sm_89");
  EXPECT_THAT(error_of([] { return gpu::parse_imitation("sm_90"); }),
              testing::AllOf(HasSubstr("usage: --imitate"), HasSubstr("Choose sm_75")));
}

TEST(Imitation, GivesThePlanAndTuningOfTheRealCard) {
  gpu::DeviceInfo real = h100();
  real.architecture = "sm_89";
  real.shared_memory_bytes = 99 * kKiB;
  real.multiprocessor = {1536, 24, 100 * kKiB, kKiB};
  real.bytes_per_second = 3.2 * 132 * 1980e6;
  const auto plan_on = [](const gpu::DeviceInfo& card) {
    return make_plan({32}, limits_of(card, 22 * kGiB, {}), default_tuning(card));
  };
  const auto imitated = gpu::imitating(h100(), "sm_89");
  EXPECT_EQ(plan_on(imitated), plan_on(real));
  EXPECT_NE(plan_on(imitated), plan_on(h100()));
  EXPECT_EQ(gpu::imitating(h100(), "sm_75").shared_memory_bytes, 64 * kKiB);
}

TEST(Imitation, CountsOnNoMoreCacheThanEitherCardHas) {
  const auto cache_of = [](const char* architecture) {
    return limits_of(gpu::imitating(h100(), architecture), kGiB, {}).cache_bytes;
  };
  EXPECT_EQ(cache_of("sm_86"), 4 * kKiB / 46 * kKiB);
  EXPECT_EQ(cache_of("sm_89"), 50 * kMiB / 132);
}

TEST(Imitation, IsNamedAndKeepsItsTuningsApart) {
  const auto imitated = gpu::imitating(h100(), "sm_86");
  EXPECT_EQ(label_of(imitated), "cuda:0 (H100 imitating sm_86)");
  EXPECT_NE(TuningFile("any", imitated).path(), TuningFile("any", h100()).path());
}

TEST(Imitation, RefusesACardThatFallsShort) {
  gpu::DeviceInfo card = h100();
  card.architecture = "sm_80";
  EXPECT_THAT(error_of([&] { return gpu::imitating(card, "sm_86"); }),
              HasSubstr("newer than its sm_80"));
  card.shared_memory_bytes = 48 * kKiB;
  EXPECT_THAT(error_of([&] { return gpu::imitating(card, "sm_75"); }),
              HasSubstr("64.0 KiB of shared memory to its 48.0 KiB"));
}

TEST(Imitation, PadsALaunchUntilAsFewGroupsFit) {
  const auto hopper = h100().multiprocessor;
  const auto groups_on_hopper = [&](const char* architecture, std::uint32_t threads,
                                    std::uint32_t kib) {
    const std::uint32_t padded = gpu::padded_shared_bytes(
        threads, 1024 * kib, gpu::imitating(h100(), architecture).multiprocessor, hopper);
    EXPECT_GE(padded, 1024 * kib);
    return std::min(2048 / threads, hopper.shared_bytes / (padded + 1024));
  };
  EXPECT_EQ(groups_on_hopper("sm_89", 512, 50), 1);
  EXPECT_EQ(groups_on_hopper("sm_89", 512, 49), 2);
  EXPECT_EQ(groups_on_hopper("sm_89", 256, 0), 6);
  EXPECT_EQ(groups_on_hopper("sm_75", 256, 0), 4);
  EXPECT_EQ(groups_on_hopper("sm_75", 256, 32), 2);
  EXPECT_EQ(gpu::padded_shared_bytes(256, 100, hopper, hopper), 100);
}

}  // namespace
}  // namespace corella::test
