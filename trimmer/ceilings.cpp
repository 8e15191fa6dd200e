#include "trimmer/ceilings.hpp"

#include <algorithm>
#include <functional>

#include "pow/graph.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kGroupThreads = 256;
constexpr std::uint32_t kThreadHashes = 32;
constexpr std::uint32_t kGroupBytes = 32 * kGroupThreads;
constexpr std::uint64_t kGpuBytes = std::uint64_t{1} << 30;  // far beyond any cache
constexpr std::uint64_t kCpuBytes = std::uint64_t{1} << 26;
constexpr double kEnoughMilliseconds = 50;
constexpr unsigned kMostLaunches = 512;

// The best of ever longer series, since the first ones wake the device up.
double launches_per_second(gpu::Stream& stream, const std::function<void()>& launch) {
  launch();  // a driver may finish compiling only now
  double best = 0;
  double milliseconds = 0;
  for (unsigned launches = 1; milliseconds < kEnoughMilliseconds && launches <= kMostLaunches;
       launches *= 2) {
    const auto start = stream.record();
    for (unsigned i = 0; i < launches; ++i) launch();
    const auto end = stream.record();
    end->wait();
    milliseconds = std::max(1e-3, end->milliseconds_since(*start));
    best = std::max(best, 1000 * launches / milliseconds);
  }
  return best;
}

}  // namespace

KernelRow ceiling_row(std::string_view name) {
  return {.name = name,
          .file = "kernels/ceilings.cl",
          .geometry = Geometry::of({kMaxEdgeBits}),
          .threads = kGroupThreads,
          .constants = {{"THREAD_HASHES", kThreadHashes}, {"MULTIPLIED_ROTATIONS", 2}},
          .resident_groups = 1};
}

Ceilings measure_ceilings(gpu::Device& device, std::uint64_t memory_cap,
                          const gpu::CompileOptions& options) {
  const auto& info = device.info();
  const auto most = std::min({info.is_gpu ? kGpuBytes : kCpuBytes, memory_cap,
                              device.free_bytes() / 2, info.max_allocation_bytes});
  const auto groups = static_cast<std::uint32_t>(std::max<std::uint64_t>(1, most / kGroupBytes));
  const std::uint64_t bytes = std::uint64_t{groups} * kGroupBytes;
  const std::uint32_t hash_groups = std::max(1U, groups / 8);
  const Keys keys{1, 2, 3, 4};

  const auto memory = device.allocate("the bandwidth test", bytes);
  const auto copy = gpu::build_kernel(device, ceiling_row("copy").source(1), options);
  const auto hash = gpu::build_kernel(device, ceiling_row("hash").source(1), options);
  const auto stream = device.open_stream(gpu::Priority::normal);
  stream->fill(*memory, bytes, 0x9e3779b1);
  const double hashings = launches_per_second(*stream, [&] {
    stream->launch(*hash, hash_groups, {memory->as_argument(), gpu::by_value(keys)});
  });
  const double copies =
      launches_per_second(*stream, [&] { stream->launch(*copy, groups, {memory->as_argument()}); });
  return {.bytes_per_second = copies * static_cast<double>(bytes),
          .hashes_per_second = hashings * hash_groups * kGroupThreads * kThreadHashes};
}

}  // namespace corella
