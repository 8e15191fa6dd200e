#include "trimmer/planning/schedule.hpp"

#include <bit>
#include <utility>

namespace corella {

kernels::Grid transposed(kernels::Grid grid) {
  std::swap(grid.line_stride, grid.column_stride);
  std::swap(grid.count_line_stride, grid.count_column_stride);
  return grid;
}

kernels::Grid recounted(kernels::Grid grid, std::uint32_t table, std::uint32_t lines) {
  grid.counts = table;
  grid.count_line_stride = lines;
  grid.count_column_stride = 1;
  grid.loose_counts = lines * lines;
  return grid;
}

kernels::Grid Schedule::grid(const Buckets& buckets, std::uint32_t width,
                             std::uint32_t first_line) const {
  return recounted({.offset = buckets.offset,
                    .line_stride = width,
                    .column_stride = 1,
                    .origin = first_line * width,
                    .capacity = buckets.room.entries},
                   buckets.table, plan.geometry.lines());
}

unsigned Schedule::cell_size_bits(unsigned round) const {
  const double edges = plan.survival.mean_after(round - 1) / plan.geometry.cells();
  return static_cast<unsigned>(std::bit_width(static_cast<std::uint32_t>(edges)));
}

}  // namespace corella
