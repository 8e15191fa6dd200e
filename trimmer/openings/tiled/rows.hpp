#pragma once

#include "trimmer/planning/draft.hpp"

// The tiled opening's kernels, each fitted to the device's shared memory.
namespace corella {

struct TiledChoice {
  unsigned workspaces = 1;
  unsigned rounds = 0;
  std::uint32_t cuts = 1;  // of each line
  std::uint32_t slices = 1;
  bool ends_split = false;  // see WholeEdges
};

// The fewest cuts of a line that the device has a bitmap for, or else the most that there can be.
[[nodiscard]] std::uint32_t cuts_of_a_line(const PlanRequest& request);

// Of the largest cut, of `cuts` in all.
[[nodiscard]] std::uint32_t nodes_in_a_cut(const Geometry& geometry, std::uint32_t cuts);

// Whether tiled_split's table of all fine buckets fits beside the bitmap.
[[nodiscard]] bool has_room_to_split(const PlanRequest& request, std::uint32_t line_cuts);

[[nodiscard]] KernelRow tiled_seed_row(const Draft& draft, const TiledChoice& choice);
[[nodiscard]] KernelRow tiled_trim_row(const Draft& draft, const TiledChoice& choice,
                                       unsigned round);
[[nodiscard]] KernelRow tiled_split_row(const Draft& draft, const TiledChoice& choice,
                                        unsigned round);

}  // namespace corella
