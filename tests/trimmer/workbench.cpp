#include "tests/trimmer/workbench.hpp"

#include <gtest/gtest.h>

#include <cstring>

#include "gpu/compiler.hpp"
#include "platform/folders.hpp"

namespace corella::test {

Edges survivors_of(const Edges& edges, Family family) {
  std::multiset<std::uint32_t> nodes;
  for (const auto& [near, far] : edges) nodes.insert(near);
  Edges turned;
  for (const auto& [near, far] : edges) {
    if (family == Family::cuckaroo ? nodes.count(near) > 1 : nodes.contains(near ^ 1))
      turned.emplace(far, near);
  }
  return turned;
}

Workbench::Workbench(const gpu::DeviceInfo& device, const Plan& plan, const Keys& keys)
    : device_{device},
      plan_{plan},
      keys_{keys},
      steps_{plan.steps({std::max(plan.rounds.count, 400U), 42})},
      kernels_(plan.kernels.size()),
      arena_{device_.pin(plan.arena_bytes())},
      counts_{device_.pin(plan.counts_bytes())},
      survivors_{device_.pin(plan.survivor_bytes())},
      flag_{device_.pin(sizeof(std::uint32_t))},
      abandoned_{device_.allocate("a flag", sizeof(std::uint32_t))},
      workspace_{device_, plan, kernels_} {
  std::memset(arena_->bytes().data(), 0xff, plan.arena_bytes());
  std::memset(counts_->bytes().data(), 0, plan.counts_bytes());
  flag_->as<std::uint32_t>()[0] = 0;
}

const Step& Workbench::step_of(std::string_view kernel, unsigned round) const {
  for (const Step& step : steps_) {
    if (plan_.kernels[step.kernel].name == kernel && step.round >= round) return step;
  }
  throw std::logic_error{"the plan has no such step"};
}

void Workbench::run(const Step& step) {
  if (!kernels_[step.kernel]) {
    kernels_[step.kernel] = gpu::build_kernel(device_, plan_.kernels[step.kernel].source(1),
                                              {.cache_folder = platform::cache_folder()});
  }
  const std::array mirrors{
      std::pair{arena_.get(), "edge buckets"}, std::pair{counts_.get(), "bucket counts"},
      std::pair{survivors_.get(), "surviving edges"}, std::pair{flag_.get(), "a flag"}};
  gpu::Stream& stream = workspace_.stream();
  for (const auto& [host, label] : mirrors) stream.upload(host->bytes(), device_.newest(label));
  workspace_.launch(step, keys_, {1, *abandoned_});
  for (const auto& [host, label] : mirrors) stream.download(device_.newest(label), host->bytes());
  stream.finish();
}

void Workbench::run_up_to(const Step& step) {
  for (const Step& earlier : std::span{std::as_const(steps_).data(), &step}) run(earlier);
}

void Workbench::append(const kernels::Grid& grid, std::uint32_t line, std::uint32_t column,
                       Entry entry) {
  const std::uint32_t slot = count_of(grid, line, column)++;
  if (slot >= grid.capacity) throw std::logic_error{"the bucket is full"};
  const auto [words, halves] = offsets_of(grid, line, column);
  at<std::uint32_t>(words, slot) = entry.first;
  at<std::uint16_t>(halves, slot) = entry.second;
}

std::vector<Workbench::Entry> Workbench::entries(const kernels::Grid& grid, std::uint32_t line,
                                                 std::uint32_t column) const {
  const auto [words, halves] = offsets_of(grid, line, column);
  const std::uint32_t* const packed = &count_of(grid, line, column);
  std::vector<Entry> all(*packed + (grid.loose_counts > 0 ? packed[grid.loose_counts] : 0));
  for (std::uint32_t i = 0; i < all.size(); ++i) {
    const std::uint32_t slot = i < *packed ? i : (grid.capacity - 1 - (i - *packed)) ^ 3;
    all[i] = {at<std::uint32_t>(words, slot), at<std::uint16_t>(halves, slot)};
  }
  return all;
}

void Workbench::fill_cells(const kernels::Grid& grid, const Edges& edges, std::uint32_t near_cuts,
                           std::uint32_t far_cuts) {
  const auto line_of = [&](std::uint32_t end, std::uint32_t cuts) {
    return (end | 1) * cuts >> plan_.geometry.offset_bits();
  };
  for (const auto& [near, far] : edges)
    append(grid, line_of(near, near_cuts), line_of(far, far_cuts), {near << 8 | far >> 16, far});
}

Edges Workbench::in_cells(const kernels::Grid& grid, std::uint32_t near_cuts,
                          std::uint32_t far_cuts) const {
  const unsigned bits = plan_.geometry.offset_bits();
  const auto end_in = [&](std::uint32_t line, std::uint32_t cuts, std::uint32_t offset) {
    const std::uint32_t end = line / cuts << bits | (offset % (1 << bits));
    EXPECT_EQ((end | 1) * cuts >> bits, line);
    return end;
  };
  Edges edges;
  for (std::uint32_t line = 0; line < near_cuts * plan_.geometry.lines(); ++line) {
    for (std::uint32_t column = 0; column < far_cuts * plan_.geometry.lines(); ++column) {
      for (const auto& [word, half] : entries(grid, line, column))
        edges.emplace(end_in(line, near_cuts, word >> 8),
                      end_in(column, far_cuts, word << 16 | half));
    }
  }
  return edges;
}

void Workbench::fill_fine_buckets(const kernels::Grid& grid, const Edges& edges) {
  const Geometry& geometry = plan_.geometry;
  for (const auto& [near, far] : edges) {
    append(grid, near >> geometry.offset_bits(), (near >> geometry.low_bits()) % geometry.fines(),
           {far, near % (1 << geometry.low_bits())});
  }
}

Edges Workbench::in_fine_buckets(const kernels::Grid& grid) const {
  const Geometry& geometry = plan_.geometry;
  Edges edges;
  for (std::uint32_t fine = 0; fine < geometry.fine_buckets(); ++fine) {
    for (const auto& [word, half] : entries(grid, fine / geometry.fines(), fine % geometry.fines()))
      edges.emplace(fine << geometry.low_bits() | half, word);
  }
  return edges;
}

std::uint32_t& Workbench::count_of(const kernels::Grid& grid, std::uint32_t line,
                                   std::uint32_t column) const {
  return counts()[grid.counts + (line * grid.count_line_stride) +
                  (column * grid.count_column_stride)];
}

std::pair<std::uint64_t, std::uint64_t> Workbench::offsets_of(const kernels::Grid& grid,
                                                              std::uint32_t line,
                                                              std::uint32_t column) {
  const std::uint64_t number =
      (line * grid.line_stride) + (column * grid.column_stride) - grid.origin;
  const std::uint64_t words = grid.offset + (6 * number * grid.capacity);
  return {words, words + (std::uint64_t{4} * grid.capacity)};
}

}  // namespace corella::test
