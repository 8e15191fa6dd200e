#include "tests/trimmer/workbench.hpp"

#include <cstring>

#include "gpu/compiler.hpp"
#include "platform/folders.hpp"
#include "trimmer/lane.hpp"

namespace corella::test {

Workbench::Workbench(const gpu::DeviceInfo& device, const Plan& plan)
    : device_{device},
      plan_{plan},
      arena_{device_.pin(plan.arena_bytes())},
      counts_{device_.pin(plan.counts_bytes())} {
  std::memset(arena_->bytes().data(), 0xff, plan.arena_bytes());
  std::memset(counts_->bytes().data(), 0, plan.counts_bytes());
}

void Workbench::run(const Step& step, const Keys& keys) {
  Kernels kernels(plan_.kernels.size());
  kernels[step.kernel] = gpu::build_kernel(device_, plan_.kernels[step.kernel].source(1),
                                           {.cache_folder = platform::cache_folder()});
  const auto abandoned = device_.allocate("a flag", sizeof(std::uint32_t));
  Lane lane{device_, plan_, kernels};
  gpu::Stream& stream = lane.stream();
  stream.fill(*abandoned, sizeof(std::uint32_t), 0);
  stream.upload(arena_->bytes(), device_.newest("edge buckets"));
  stream.upload(counts_->bytes(), device_.newest("bucket counts"));
  lane.launch(step, keys, {1, *abandoned});
  stream.download(device_.newest("edge buckets"), arena_->bytes());
  stream.download(lane.counts(), counts_->bytes());
  stream.finish();
}

void Workbench::append(const kernels::Grid& grid, std::uint32_t line, std::uint32_t cross,
                       Entry entry) {
  const std::uint32_t slot = count_of(grid, line, cross)++;
  if (slot >= grid.capacity) throw std::logic_error{"the bucket is full"};
  const auto [words, halves] = offsets_of(grid, line, cross);
  at<std::uint32_t>(words, slot) = entry.first;
  at<std::uint16_t>(halves, slot) = entry.second;
}

std::vector<Workbench::Entry> Workbench::entries(const kernels::Grid& grid, std::uint32_t line,
                                                 std::uint32_t cross) {
  const auto [words, halves] = offsets_of(grid, line, cross);
  std::vector<Entry> all(count_of(grid, line, cross));
  for (std::uint32_t slot = 0; slot < all.size(); ++slot)
    all[slot] = {at<std::uint32_t>(words, slot), at<std::uint16_t>(halves, slot)};
  return all;
}

std::uint32_t& Workbench::count_of(const kernels::Grid& grid, std::uint32_t line,
                                   std::uint32_t cross) const {
  return counts()[grid.counts + (line * grid.count_line_stride) +
                  (cross * grid.count_cross_stride)];
}

std::pair<std::uint64_t, std::uint64_t> Workbench::offsets_of(const kernels::Grid& grid,
                                                              std::uint32_t line,
                                                              std::uint32_t cross) {
  const std::uint64_t number =
      (line * grid.line_stride) + (cross * grid.cross_stride) - grid.origin;
  const std::uint64_t words = grid.offset + (6 * number * grid.capacity);
  return {words, words + (std::uint64_t{4} * grid.capacity)};
}

}  // namespace corella::test
