#include "gpu/compiler.hpp"

#include <set>
#include <thread>

#include "gpu/catalogue.hpp"
#include "gpu/cuda/nvrtc.hpp"
#include "gpu/imitation.hpp"
#include "support/files.hpp"
#include "tests/fixtures.hpp"
#include "tests/gpu/counting_compiler.hpp"

namespace corella::test {
namespace {

namespace fs = std::filesystem;

class KernelCache : public testing::Test {
 public:
  // Returns how many compiles it took.
  int build(const std::string& text = "kernel") {
    const int before = device.compiles;
    EXPECT_NE(gpu::build_kernel(device, {"entry", text}, options), nullptr);
    EXPECT_EQ(device.foreign_images, 0);
    return device.compiles - before;
  }

  [[nodiscard]] std::vector<fs::path> entries() const {
    std::vector<fs::path> files;
    for (const auto& file : fs::directory_iterator{options.cache_folder}) {
      if (file.is_regular_file()) files.push_back(file);
    }
    return files;
  }

  void build_at_once(const std::vector<std::string>& texts) {
    std::vector<std::jthread> builders;
    builders.reserve(texts.size());
    for (const auto& text : texts) builders.emplace_back([this, text] { build(text); });
  }

  TemporaryFolder folder;
  CountingCompiler device;
  gpu::CompileOptions options{.cache_folder = folder.path() / "cache"};
};

TEST_F(KernelCache, IsKeyedBySourceOptionsDeviceAndDriver) {
  EXPECT_EQ(build(), 1);
  EXPECT_EQ(build(), 0);
  EXPECT_EQ(build("another"), 1);
  options.line_info = true;
  EXPECT_EQ(build(), 1);
  device.facts.name = "another card";
  EXPECT_EQ(build(), 1);
  device.facts.driver = "another driver";
  EXPECT_EQ(build(), 1);
}

TEST_F(KernelCache, ADamagedEntryCostsOneRecompile) {
  build();
  const fs::path entry = entries().at(0);
  const auto whole = must(read_file(entry));
  for (const auto& damaged :
       {std::string{}, whole.substr(0, whole.size() - 1), whole + "x", "x" + whole.substr(1)}) {
    replace_file(entry, damaged);
    EXPECT_EQ(build(), 1);
    EXPECT_EQ(build(), 0);
  }
  device.refuse_next_load = true;
  EXPECT_EQ(build(), 1);
}

TEST_F(KernelCache, KeepsToItsSizeByDroppingWhatIsLongestUnused) {
  options.most_cached_bytes = 2500;
  const auto build_large = [&](char letter) { return build(std::string(1000, letter)); };
  for (const char letter : {'a', 'b'}) build_large(letter);
  for (const fs::path& entry : entries())
    fs::last_write_time(entry, fs::last_write_time(entry) - 1h);
  EXPECT_EQ(build_large('a') + build_large('c'), 1);
  EXPECT_THAT(entries(), testing::SizeIs(2));
  EXPECT_EQ(build_large('a') + build_large('c'), 0);
}

TEST_F(KernelCache, AFolderThatCannotBeWrittenCostsOnlyRecompiles) {
  replace_file(options.cache_folder, "a file in the folder's place stops even root");
  EXPECT_EQ(build(), 1);
  EXPECT_EQ(build(), 1);
}

TEST_F(KernelCache, WritersAtOnceLeaveOneWholeEntry) {
  const std::string text(200'000, 'k');
  options.longest_wait = {};
  build_at_once(std::vector(8, text));
  EXPECT_EQ(build(text), 0);
  EXPECT_THAT(entries(), testing::SizeIs(1));
}

TEST_F(KernelCache, BuildersOfOneKernelTakeTurnsAndCompileEachTextOnce) {
  std::atomic<int> compiling = 0;
  device.while_compiling = [&] {
    EXPECT_EQ(++compiling, 1);
    std::this_thread::sleep_for(std::chrono::milliseconds{50});
    --compiling;
  };
  build_at_once({"one", "one", "one", "another", "another", "another"});
  EXPECT_EQ(device.compiles, 2);
}

TEST_F(KernelCache, ACompileThatHangsKeepsNoOtherFromEnding) {
  options.longest_wait = std::chrono::milliseconds{50};
  device.while_compiling = [this] {
    if (device.compiles == 1) build();
  };
  EXPECT_EQ(build(), 2);
}

TEST_F(KernelCache, KeepsSourcePtxAndLogOnRequest) {
  build();
  options.keep_folder = folder.path() / "kept";
  build();
  std::vector<std::string> kinds;
  for (const auto& file : fs::directory_iterator{options.keep_folder})
    kinds.push_back(file.path().extension().string());
  EXPECT_THAT(kinds, testing::UnorderedElementsAre(".cl", ".ptx", ".log"));
}

class Compiler : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(On, Compiler, testing::Values("opencl_cpu", "opencl_gpu", "cuda"),
                         OnDevice::kind_of);

TEST_P(Compiler, AFailureShowsTheLog) {
  EXPECT_THAT(error_of([&] {
                return gpu::build_kernel(*gpu::open_device(device()),
                                         {"k", "int x = no_such_name;"}, {});
              }),
              testing::AllOf(HasSubstr("compile: "), HasSubstr("no_such_name")));
}

TEST_P(Compiler, AnImpossibleAllocationNamesTheDeviceAndTheBuffer) {
  EXPECT_THAT(
      error_of([&] { return gpu::open_device(device())->allocate("a hoard", 4096 * kGiB); }),
      testing::AllOf(HasSubstr("out_of_memory: " + to_string(device().id)), HasSubstr("a hoard")));
}

TEST_P(Compiler, RefusesAKernelWhoseSharedMemoryIsNotAsPlanned) {
  const Plan plan = make_plan({11}, limits_of(device(), kGiB, options_for({11})), {});
  const KernelRow& row = plan.kernels[plan.recover];
  EXPECT_EQ(row.shared_bytes(), 4 * row.constant("FILTER_WORDS"));
  auto source = row.source(1);
  source.text.insert(source.text.find("#define SHARED_BYTES ") + 21, "4 + ");
  EXPECT_THAT(error_of([&] { return gpu::build_kernel(*gpu::open_device(device()), source, {}); }),
              HasSubstr("compile: "));
}

TEST(NvrtcTarget, IsTheCardsOwnOrElsePtxOfTheNewestItRuns) {
  const std::vector known{75, 86, 89, 90};
  EXPECT_EQ(gpu::cuda::target_for(86, known), (gpu::cuda::Target{86, true}));
  EXPECT_EQ(gpu::cuda::target_for(120, known), (gpu::cuda::Target{90, false}));
  EXPECT_EQ(gpu::cuda::target_for(61, known), std::nullopt);
}

TEST(DriverJit, FinishesPtxAndShowsItsLogOnFailure) {
  const auto info = device_of_kind("cuda");
  if (!info) GTEST_SKIP() << "this machine has no cuda device";
  const auto device = gpu::open_device(*info);
  const Plan plan = make_plan({19}, limits_of(*info, kGiB, {}), {});
  const auto source = plan.kernels.front().source(1);
  const auto ptx = gpu::cuda::compile_with_nvrtc(
      source, {gpu::cuda::nvrtc_facts().architectures.front(), false}, false);
  EXPECT_NE(device->load(source, ptx.image), nullptr);
  EXPECT_THAT(error_of([&] { return device->load(source, ptx.image + "\nnonsense"); }),
              HasSubstr("nonsense"));
}

TEST(DriverJit, RunsAnImitatedCardsPtx) {
  const auto info = device_of_kind("cuda");
  if (!info || info->shared_memory_bytes < 64 * kKiB)
    GTEST_SKIP() << "this machine has no such cuda device";
  const auto imitated = gpu::imitating(*info, "sm_75");
  const auto device = gpu::open_device(imitated);
  const auto source = make_plan({19}, limits_of(imitated, kGiB, {}), {}).kernels.front().source(1);
  const auto image = device->compile(source, false).image;
  EXPECT_THAT(image, HasSubstr(".target sm_75"));
  EXPECT_NE(device->load(source, image), nullptr);
}

class Nvrtc : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Sm, Nvrtc, testing::Values(75, 86, 89, 90, 120),
                         testing::PrintToStringParamName());

TEST_P(Nvrtc, CompilesEveryKernelWithoutWarning) {
  if (const auto absent = error_of(gpu::cuda::nvrtc_facts); absent != "no error")
    GTEST_SKIP() << absent;
  const auto facts = gpu::cuda::nvrtc_facts();
  const auto target = must(gpu::cuda::target_for(GetParam(), facts.architectures));
  const auto card =
      GetParam() == 90 ? h100() : gpu::imitating(h100(), GetParam() == 75 ? "sm_75" : "sm_89");
  std::set<std::string> compiled;
  const unsigned most_gib = GetParam() == 90 ? 79 : 7;
  for (const auto& [puzzle, gib] :
       {std::pair{Puzzle{32}, most_gib}, {Puzzle{32}, 3}, {Puzzle::cuckaroo(29), most_gib}}) {
    const Plan plan = make_plan(puzzle, limits_of(card, gib * kGiB, {}), default_tuning(card));
    for (const KernelRow& row : plan.kernels) {
      const auto source = row.source(1);
      if (!compiled.insert(source.text).second) continue;
      const auto input =
          formatted("NVRTC {}.{} {} {}\n{}", facts.major, facts.minor, target.architecture,
                    join(gpu::cuda::nvrtc_options(true), " "), source.text);
      const auto log = compiled_once(input, [&] {
        const auto binary = gpu::cuda::compile_with_nvrtc(source, target, true);
        EXPECT_THAT(binary.image, testing::StartsWith(target.native ? "\177ELF" : "//"));
        EXPECT_THAT(binary.intermediate, HasSubstr(".loc"));
        return binary.log;
      });
      EXPECT_THAT(log, testing::Not(HasSubstr("warning")));
    }
  }
}

}  // namespace
}  // namespace corella::test
