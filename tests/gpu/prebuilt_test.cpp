#include "gpu/cuda/prebuilt.hpp"

#include "config/mining.hpp"
#include "gpu/cuda/kernel_supply.hpp"
#include "support/files.hpp"
#include "tests/fixtures.hpp"
#include "tests/gpu/counting_compiler.hpp"

namespace corella::test {
namespace {

using gpu::cuda::KernelSupply;
using gpu::cuda::PrebuiltKernels;

class Prebuilt : public testing::Test {
 public:
  gpu::KernelSource source{"entry", "text"};
  std::string long_ptx = std::string(100'000, 'x') + "\nfor 86";
  std::string entries = PrebuiltKernels::entry_for(source, 30, "for 30") +
                        PrebuiltKernels::entry_for(source, 86, long_ptx);
  PrebuiltKernels kernels{entries};
};

TEST_F(Prebuilt, ACardGetsThePtxOfTheNewestArchitectureThatItRuns) {
  EXPECT_EQ(kernels.ptx_of(source, 75), "for 30");
  EXPECT_EQ(kernels.ptx_of(source, 86), long_ptx);
  EXPECT_EQ(kernels.ptx_of(source, 120), long_ptx);
  EXPECT_EQ(kernels.ptx_of(source, 20), std::nullopt);
  EXPECT_EQ(kernels.ptx_of({"entry", "other text"}, 86), std::nullopt);
  EXPECT_LT(entries.size(), 1000);
}

TEST_F(Prebuilt, ADamagedFileIsNoticed) {
  const PrebuiltKernels cut{std::string_view{entries}};
  std::fill(entries.end() - 60, entries.end(), '\xff');
  EXPECT_THAT(error_of([&] { return cut.ptx_of(source, 86); }), HasSubstr("Download it again"));
}

// No NVRTC that Corella loads compiles for sm_30.
TEST_F(Prebuilt, ServesWhereNvrtcCannotAndSaysWhatElseNeedsIt) {
  const KernelSupply supply{{.architecture = "sm_30"}, 12000, kernels};
  EXPECT_EQ(supply.compile(source, false).image, "for 30");
  EXPECT_THAT(supply.toolchain(false), HasSubstr("prebuilt"));
  EXPECT_FALSE(supply.can_compile({"entry", "other text"}));
  EXPECT_THAT(error_of([&] { return supply.compile(source, true); }), HasSubstr("needs NVRTC"));
  EXPECT_THAT(error_of([&] { return KernelSupply{{.architecture = "sm_20"}, 12000, kernels}; }),
              HasSubstr("no_device: "));
  EXPECT_THAT(error_of([&] { return KernelSupply{{.architecture = "sm_86"}, 11080, kernels}; }),
              HasSubstr("Update it"));
}

TEST_F(Prebuilt, APlanIsChosenAmongThoseWhoseKernelsAreThere) {
  CountingCompiler device;
  device.facts = h100();
  const auto limits = limits_of(h100(), 79 * kGiB, {});
  EXPECT_THAT(plan_for(device, limits, {}).description(), HasSubstr("wide"));
  device.is_prebuilt = [](const auto& wanted) { return wanted.entry_point != "wide_hash"; };
  EXPECT_THAT(plan_for(device, limits, {}).description(), testing::Not(HasSubstr("wide")));
}

struct SoldCard {
  int architecture;
  std::uint32_t shared_kib;
  std::uint64_t gib;
  std::uint32_t multiprocessors;
  std::uint32_t clock_mhz;
  double gigabytes_per_second;

  [[nodiscard]] gpu::DeviceInfo info() const {
    gpu::DeviceInfo card = h100();
    card.architecture = formatted("sm_{}", architecture);
    card.memory_bytes = card.max_allocation_bytes = gib * kGiB;
    card.shared_memory_bytes = shared_kib << 10;
    card.multiprocessors = multiprocessors;
    card.clock_mhz = clock_mhz;
    card.bytes_per_second = 1e9 * gigabytes_per_second;
    return card;
  }
};

constexpr auto kSoldCards = std::to_array<SoldCard>({
    {61, 48, 8, 15, 1683, 256},      // GTX 1070
    {75, 64, 11, 68, 1545, 616},     // RTX 2080 Ti
    {86, 99, 12, 28, 1777, 360},     // RTX 3060
    {86, 99, 24, 82, 1695, 936},     // RTX 3090
    {89, 99, 16, 34, 2535, 288},     // RTX 4060 Ti
    {89, 99, 12, 60, 2610, 504},     // RTX 4070 Ti
    {120, 99, 32, 170, 2407, 1792},  // RTX 5090
    {90, 99, 12, 132, 1980, 3350},   // an H100 that imitates an RTX 40
    {90, 227, 79, 132, 1980, 3350},  // H100
});

TEST(PackagedKernels, ServeEverySizeOfCardNearlyAsWellAsNvrtc) {
  const auto entries = read_file(prebuilt_kernels_file());
  if (!entries) GTEST_SKIP() << "this build carries no prebuilt kernels";
  const PrebuiltKernels kernels{*entries};
  for (const SoldCard& card : kSoldCards) {
    CountingCompiler device;
    device.facts = card.info();
    device.is_prebuilt = [&](const auto& source) { return kernels.has(source, card.architecture); };
    for (std::uint64_t free = card.gib * kGiB; free > 3400 * kMiB; free -= free / 5) {
      for (const Puzzle& puzzle :
           {Puzzle{kDemoEdgeBitsOnGpus}, Puzzle{31}, Puzzle{32}, Puzzle::cuckaroo(29)}) {
        SCOPED_TRACE(formatted("{} in {} on {} multiprocessors", name_of(puzzle), size_text(free),
                               card.multiprocessors));
        const auto limits = limits_of(device.facts, free, {});
        const Plan plan = plan_for(device, limits, {.puzzle = puzzle});
        const Plan best = make_plan(puzzle, limits, default_tuning(device.facts));
        EXPECT_TRUE(std::ranges::all_of(plan.kernels, [&](const KernelRow& row) {
          return device.can_compile(row.source(plan.arena.parts()));
        }));
        EXPECT_LE(plan.seconds_on(limits), 1.05 * best.seconds_on(limits));
      }
    }
  }
}

}  // namespace
}  // namespace corella::test
