// Compiles the kernels of the default plans to PTX, and writes the file that a package carries.
// Usage: corella_prebuild FILE, with CORELLA_NVRTC naming the NVRTC of the oldest driver.

#include <future>
#include <iostream>
#include <map>

#include "config/mining.hpp"
#include "gpu/cuda/nvrtc.hpp"
#include "gpu/cuda/prebuilt.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "trimmer/ceilings.hpp"
#include "trimmer/open.hpp"

namespace corella {
namespace {

constexpr std::uint64_t kMiB = 1 << 20;
constexpr std::uint64_t kLeastMemory = 1024 * kMiB;
constexpr std::uint64_t kLeastDemoMemory = 2048 * kMiB;
// Drivers from 525 on load PTX of this version and no later one.
constexpr std::string_view kPtxVersion = "\n.version 8.0\n";

// Cards with the same limits share their kernels, but may differ in which plan is their fastest.
struct Series {
  int architecture;  // the oldest of them
  std::uint32_t shared_kib;
  std::uint64_t most_gib;
  std::uint32_t multiprocessors;
  double bytes_per_cycle;
};

constexpr auto kSeries = std::to_array<Series>({
    {60, 48, 24, 28, 10},     // GTX 10, P100
    {70, 96, 32, 80, 7.3},    // V100
    {75, 64, 48, 68, 5.8},    // RTX 20, GTX 16
    {80, 163, 80, 108, 13},   // A100
    {86, 99, 48, 46, 5.6},    // RTX 30
    {86, 99, 96, 128, 3.2},   // RTX 40 and 50
    {90, 227, 180, 132, 13},  // H100, H200, B200
});

gpu::DeviceInfo card_of(const Series& series) {
  constexpr std::uint32_t kClockMhz = 2000;
  return {.architecture = formatted("sm_{}", series.architecture),
          .is_gpu = true,
          .max_allocation_bytes = series.most_gib << 30,
          .shared_memory_bytes = series.shared_kib << 10,
          .max_group_threads = 1024,
          .multiprocessors = series.multiprocessors,
          .clock_mhz = kClockMhz,
          .bytes_per_second = series.bytes_per_cycle * series.multiprocessors * kClockMhz * 1e6};
}

using Kernels = std::map<std::pair<int, std::string>, gpu::KernelSource>;  // by target and text

// From the most memory down. Each step is to just below what the last plan took, so that no size of
// card lies between two plans, and at least a twentieth.
Kernels kernels_for(const Puzzle& puzzle, std::uint64_t least_memory) {
  Kernels kernels;
  for (const Series& series : kSeries) {
    const auto add = [&](const gpu::KernelSource& source) {
      kernels[{series.architecture, source.text}] = source;
    };
    for (const char* name : {"copy", "hash"}) add(ceiling_row(name).source(1));
    const gpu::DeviceInfo card = card_of(series);
    auto limits = limits_of(card, card.max_allocation_bytes, {});
    try {
      while (limits.memory_bytes > least_memory) {
        const Plan plan = make_plan(puzzle, limits, default_tuning(card));
        for (const KernelRow& row : plan.kernels) add(row.source(plan.arena.parts()));
        limits.memory_bytes = std::min(plan.memory_bytes() - kMiB, limits.memory_bytes / 20 * 19);
      }
    } catch (const Error& error) {
      if (error.fault() != Fault::out_of_memory) throw;
    }
  }
  return kernels;
}

std::string entries_for(const Puzzle& puzzle, std::uint64_t least_memory) {
  std::string entries;
  const Kernels kernels = kernels_for(puzzle, least_memory);
  for (const auto& [key, source] : kernels) {
    const std::string ptx = gpu::cuda::compile_with_nvrtc(source, {key.first, false}, false).image;
    if (ptx.find(kPtxVersion) == std::string::npos)
      throw Error{Fault::compile, "old drivers cannot load this PTX. Set CORELLA_NVRTC to 12.0."};
    entries += gpu::cuda::PrebuiltKernels::entry_for(source, key.first, ptx);
  }
  std::cout << formatted("{}: {} kernels in {} bytes\n", name_of(puzzle), kernels.size(),
                         entries.size());
  return entries;
}

}  // namespace
}  // namespace corella

int main(int argc, char** argv) {
  using namespace corella;
  try {
    if (argc != 2) throw Error{Fault::usage, "name the file to write."};
    const auto start = [](const Puzzle& puzzle, std::uint64_t least_memory) {
      return std::async(std::launch::async, entries_for, puzzle, least_memory);
    };
    std::array tasks{start({kDemoEdgeBitsOnGpus}, kLeastDemoMemory), start({31}, kLeastMemory),
                     start({32}, kLeastMemory), start(Puzzle::cuckaroo(29), kLeastMemory)};
    std::string entries;
    for (auto& task : tasks) entries += task.get();
    replace_file(argv[1], entries);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "corella_prebuild: " << error.what() << '\n';
    return 1;
  }
}
