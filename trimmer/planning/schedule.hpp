#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "trimmer/planning/draft.hpp"

namespace corella {

// One launch.
struct Step {
  KernelId kernel = 0;
  std::uint32_t groups = 0;
  unsigned round = 0;
  double share = 1;                  // of the round's edges
  double likelihood = 1;             // that the graph is still wanted by then
  std::vector<std::byte> arguments;  // the kernel's `step`
};

// Equally large buckets in the arena, line after line, and the table that counts their entries.
struct Buckets {
  std::uint64_t offset = 0;
  Room room;
  std::uint32_t table = 0;

  bool operator==(const Buckets&) const = default;
};

// Where an opening leaves the edges, with both their nodes, in a cell for each pair of lines.
struct WholeEdges {
  unsigned round = 0;  // the first after the opening
  std::uint64_t offset = 0;
  Room room;
  // If there are these, the edges are in fine buckets already, and that round fills the cells.
  std::optional<Buckets> split;
};

// All live edges, as the next round reads them.
struct Cells {
  kernels::Grid grid{};
  bool counted = false;  // by the screen, which has read them already
};

// The same cells, as the other side sees them.
[[nodiscard]] kernels::Grid transposed(kernels::Grid grid);

// The same memory, for a round to fill afresh and count in `table`.
[[nodiscard]] kernels::Grid recounted(kernels::Grid grid, std::uint32_t table, std::uint32_t lines);

// Adds a launch that fills or empties the fine buckets of some lines.
using LineLauncher =
    std::function<void(const kernels::Grid& fine, std::uint32_t first_line, std::uint32_t lines)>;

// The launches of one graph, as the parts of a plan write them down.
struct Schedule {
  const PlanCore& plan;
  Goal goal;
  std::uint32_t multiprocessors;  // that this workspace may count on
  double likelihood = 1;          // of the steps to come
  std::vector<Step> steps;

  // Lines of `width` buckets, from `first_line` on.
  [[nodiscard]] kernels::Grid grid(const Buckets& buckets, std::uint32_t width,
                                   std::uint32_t first_line = 0) const;
  // Log2 of the edges in a cell, rounded up.
  [[nodiscard]] unsigned cell_size_bits(unsigned round) const;

  // `arguments` name their round.
  template <class Arguments = kernels::GridStep>
  void add(KernelId kernel, std::uint32_t groups, const Arguments& arguments, double share = 1) {
    const auto bytes = gpu::by_value(arguments);
    steps.push_back(
        {kernel, groups, arguments.round, share, likelihood, {bytes.begin(), bytes.end()}});
  }

  template <class Arguments = kernels::GridStep>
  void add_threads(KernelId kernel, std::uint64_t threads, const Arguments& arguments) {
    const auto groups = divide_up(threads, plan.kernels[kernel].threads);
    add(kernel, static_cast<std::uint32_t>(groups), arguments);
  }
};

}  // namespace corella
