#pragma once

#include <cstdint>
#include <vector>

#include "trimmer/planning/arena.hpp"
#include "trimmer/planning/kernel_row.hpp"
#include "trimmer/planning/limits.hpp"
#include "trimmer/planning/survival.hpp"
#include "trimmer/tuning/tuning.hpp"

namespace corella {

// What a plan is asked for.
struct Brief {
  Geometry geometry;
  RoundRange rounds;
  DeviceLimits limits;
  Tuning tuning;

  [[nodiscard]] unsigned most_lanes() const { return tuning.lanes > 0 ? tuning.lanes : 2; }
  // The two limits of a group, as far as a kernel can use them.
  [[nodiscard]] std::uint32_t most_shared_bytes() const;
  [[nodiscard]] std::uint32_t threads_for(std::uint32_t wanted) const;
  // For a kernel whose threads have nothing to do with each other.
  [[nodiscard]] std::uint32_t plain_threads() const;
};

// One of the ways in which an opening can be planned.
struct Choice {
  unsigned lanes = 1;
  unsigned lean_rounds = 0;
  std::uint32_t scratch_lines = 0;
  unsigned rounds = 0;     // of a wide or a tiled opening
  std::uint32_t cuts = 1;  // of each line
  std::uint32_t slices = 1;
  bool ends_split = false;  // see WholeEdges

  bool operator==(const Choice&) const = default;
};

// What an opening and the rounds after it share.
struct Groundwork {
  Geometry geometry;  // of the graph, whether or not its nodes have names
  RoundRange rounds;
  Choice choice;
  std::uint32_t multiprocessors = 1;
  Survival survival;
  unsigned last_exact_round = 0;  // the later ones use Bloom filters
  std::vector<KernelRow> kernels;
  Arena arena;  // of each lane
  std::uint32_t counts_words = kernels::kTallyWords;

  // Of each of the cells that a round with a Bloom filter leaves its survivors in.
  [[nodiscard]] Room room_after_filter(unsigned round) const;
  [[nodiscard]] std::uint32_t most_edges_after(unsigned all_rounds) const;
  bool operator==(const Groundwork&) const = default;
};

// A plan in the making: each of its parts adds its kernels, its memory and its tables.
struct Draft : Groundwork {
  // These two hold for what is added from now on. Once nodes have names, the brief's geometry is
  // that of the names.
  Brief brief;
  bool behind_screen = false;

  // Fails with Fault::out_of_memory if the kernel needs too much shared memory.
  KernelId add_kernel(KernelRow row);
  // Words of the counts buffer, which are 0 when a graph starts. Returns the first.
  std::uint32_t add_counts(std::uint32_t words);
  // For the packed and the loose entries of a grid.
  std::uint32_t add_table() { return add_counts(2 * geometry.cells()); }
};

}  // namespace corella
