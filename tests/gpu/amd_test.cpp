#include <iostream>
#include <set>

#include "gpu/pci.hpp"
#include "support/files.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "trimmer/ceilings.hpp"

namespace corella::test {
namespace {

constexpr const char* kClang = "/usr/bin/clang-19";

struct Radeon {
  std::string architecture;
  std::uint32_t wave = 0;
  std::uint32_t local_kib = 0;
  std::uint32_t compute_units = 0;

  [[nodiscard]] gpu::DeviceInfo info(std::uint64_t memory_bytes) const {
    return {.vendor = gpu::Vendor::amd,
            .architecture = architecture,
            .is_gpu = true,
            .memory_bytes = memory_bytes,
            .max_allocation_bytes = memory_bytes / 20 * 17,
            .shared_memory_bytes = local_kib * 1024,
            .max_group_threads = 1024,
            .multiprocessors = compute_units};
  }
};

// No AMD card is at hand, so the kernels are only compiled: by clang, as AMD's driver would.
class AmdCompiler : public testing::TestWithParam<Radeon> {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(kClang) || !std::filesystem::exists(amd_libraries())) {
      GTEST_SKIP() << "this needs clang-19 and rocm-device-libs; scripts/setup lint installs them";
    }
  }

  std::string assembly_of(const std::string& source) {
    const auto compiler = formatted(
        "'{}' -x cl -cl-std=CL1.2 -O3 -Werror -target amdgcn-amd-amdhsa -mcpu={} "
        "--rocm-device-lib-path='{}'",
        kClang, GetParam().architecture, amd_libraries().string());
    const auto version = std::filesystem::last_write_time(kClang).time_since_epoch().count();
    return compiled_once(formatted("{}\n{}\n{}", compiler, version, source), [&] {
      const auto path = folder_.path() / "kernel";
      replace_file(path, source);
      const auto command = formatted("{0} -S '{1}' -o '{1}.s'", compiler, path.string());
      // NOLINTNEXTLINE(bugprone-command-processor): the command holds only what this file wrote.
      EXPECT_EQ(std::system(command.c_str()), 0);
      return read_file(path.string() + ".s").value_or("");
    });
  }

 private:
  TemporaryFolder folder_;
};
INSTANTIATE_TEST_SUITE_P(For, AmdCompiler,
                         testing::Values(Radeon{"gfx906", 64, 32, 60}, Radeon{"gfx906", 64, 64, 60},
                                         Radeon{"gfx1030", 32, 64, 80},
                                         Radeon{"gfx1100", 32, 64, 96}),
                         [](const auto& radeon) {
                           return formatted("{}_{}KiB", radeon.param.architecture,
                                            radeon.param.local_kib);
                         });

// The largest of a file's kernels.
int figure_in(const std::string& assembly, const std::string& name) {
  int largest = -1;
  for (auto at = assembly.find(name + ":"); at != std::string::npos;
       at = assembly.find(name + ":", at + 1)) {
    largest = std::max(largest, std::stoi(assembly.substr(at + name.size() + 1, 20)));
  }
  return largest;
}

Plan plan_on(const Radeon& radeon, std::uint64_t gib, const Puzzle& puzzle = {}) {
  const auto card = radeon.info(gib * kGiB);
  return make_plan(puzzle, limits_of(card, card.memory_bytes, {}), default_tuning(card));
}

// The plans of 16, 24, 8 and 3 GB cards, two for Cuckaroo, and a graph that is small enough for the
// wide opening.
std::vector<gpu::KernelSource> sources_for(const Radeon& radeon) {
  std::vector plans{plan_on(radeon, 16),
                    plan_on(radeon, 24),
                    plan_on(radeon, 8),
                    plan_on(radeon, 3),
                    plan_on(radeon, 8, Puzzle::cuckaroo(29)),
                    plan_on(radeon, 4, Puzzle::cuckaroo(29))};
  plans.push_back(must(best_with<WideOpening>(
      all_plans({25}, limits_of(radeon.info(kGiB), kGiB, {}), {.wide = 1}))));
  std::vector sources{ceiling_row("hash").source(1)};
  for (const Plan& plan : plans) {
    for (const KernelRow& row : plan.kernels) sources.push_back(row.source(plan.arena.parts()));
  }
  return sources;
}

TEST_P(AmdCompiler, SpillsNoRegisterInAnyKernel) {
  std::set<std::string> compiled;
  for (const gpu::KernelSource& source : sources_for(GetParam())) {
    if (!compiled.insert(source.text).second) continue;
    SCOPED_TRACE(source.entry_point);
    const std::string assembly = assembly_of(source.text);
    EXPECT_EQ(figure_in(assembly, ".wavefront_size"), GetParam().wave);
    EXPECT_EQ(figure_in(assembly, ".vgpr_spill_count"), 0);
    // On GCN it parks scalars in a vector register. No AMD card has room for it at C31 or C32.
    if (source.entry_point != "wide_hash" || GetParam().wave != 64) {
      EXPECT_EQ(figure_in(assembly, ".sgpr_spill_count"), 0);
    }
    EXPECT_EQ(figure_in(assembly, ".private_segment_fixed_size"), 0);
    std::cout << formatted(
        "{:<13} {:>4} threads, {:>3} registers, {:>5} B local, {:>2} waves a SIMD\n",
        source.entry_point, source.threads, figure_in(assembly, ".vgpr_count"), source.shared_bytes,
        figure_in(assembly, "; Occupancy"));
  }
}

TEST_P(AmdCompiler, HashesInFewInstructionsAndKnowsItsWaves) {
  const auto vector_instructions = [&](const std::string& value) {
    const std::string kernel = formatted(
        "KERNEL void one(GLOBAL u32* out, const Keys keys) {{ out[thread_index()] = {}; }}", value);
    const auto lines = split(assembly_of(ceiling_row("hash").source(1).text + kernel), "\n");
    return std::ranges::count_if(lines, [](const auto& line) { return line.starts_with("v_"); });
  };
  const auto plain = vector_instructions("thread_index()");
  const auto hash = vector_instructions("node_of(keys, thread_index(), 0)") - plain;
  std::cout << formatted("A hash takes {} vector instructions.\n", hash);
  EXPECT_THAT(hash, testing::AllOf(testing::Gt(100), testing::Le(150)));
  EXPECT_EQ(vector_instructions(
                formatted("thread_index() + node_of(keys, 0, 0) * (WARP - {})", GetParam().wave)),
            plain);
}

TEST(PciDomain, TellsApartAmdCardsAtOnePlaceInSeveralDomains) {
  const TemporaryFolder devices;
  const auto add = [&](const char* address, const char* vendor, const char* kind) {
    replace_file(devices.path() / address / "vendor", vendor);
    replace_file(devices.path() / address / "class", kind);
  };
  add("0000:03:00.0", "0x8086\n", "0x030000\n");
  add("0001:03:00.0", "0x1002\n", "0x060400\n");  // a bridge
  add("000a:03:00.0", "0x1002\n", "0x030000\n");
  add("0002:03:00.0", "0x1002\n", "0x038000\n");
  add("0003:04:00.0", "0x1002\n", "0x030000\n");
  EXPECT_EQ(gpu::with_amd_domain({.bus = 3}, 0, devices.path()).text(), "0002:03:00.0");
  EXPECT_EQ(gpu::with_amd_domain({.bus = 3}, 1, devices.path()).text(), "000a:03:00.0");
  EXPECT_EQ(gpu::with_amd_domain({.bus = 3}, 0, devices.path() / "none").text(), "0000:03:00.0");
  EXPECT_EQ(gpu::with_amd_domain({.bus = 3}, 1, devices.path() / "none").text(), "0001:03:00.0");
}

}  // namespace
}  // namespace corella::test
