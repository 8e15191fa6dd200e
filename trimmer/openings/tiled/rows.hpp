#pragma once

#include "trimmer/planning/draft.hpp"

// The tiled opening's kernels, each fitted to the device's shared memory.
namespace corella {

// The fewest cuts of a line that the device has a bitmap for, or else the most that there can be.
[[nodiscard]] std::uint32_t cuts_of_a_line(const Brief& brief);

// Of the largest cut, of `cuts` in all.
[[nodiscard]] std::uint32_t nodes_in_a_cut(const Geometry& geometry, std::uint32_t cuts);

// Whether tiled_split's table of all fine buckets fits beside the bitmap.
[[nodiscard]] bool has_room_to_split(const Brief& brief, std::uint32_t line_cuts);

// For the draft's choice.
[[nodiscard]] KernelRow tiled_seed_row(const Draft& draft);
[[nodiscard]] KernelRow tiled_trim_row(const Draft& draft, unsigned round);
[[nodiscard]] KernelRow tiled_split_row(const Draft& draft, unsigned round);

}  // namespace corella
