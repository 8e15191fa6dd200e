#pragma once

#include <cstdint>
#include <vector>

#include "trimmer/planning/arena.hpp"
#include "trimmer/planning/kernel_row.hpp"
#include "trimmer/planning/limits.hpp"
#include "trimmer/planning/survival.hpp"
#include "trimmer/trimmer.hpp"
#include "trimmer/tuning/tuning.hpp"

namespace corella {

// What a plan is asked for.
struct PlanRequest {
  Geometry geometry;
  Rounds rounds;
  DeviceLimits limits;
  Tuning tuning;

  [[nodiscard]] unsigned most_workspaces() const {
    return tuning.workspaces > 0 ? tuning.workspaces : 2;
  }
  // The two limits of a group, as far as a kernel can use them.
  [[nodiscard]] std::uint32_t most_shared_bytes() const;
  [[nodiscard]] std::uint32_t threads_for(std::uint32_t wanted) const;
  // What each of two groups on one multiprocessor may take.
  [[nodiscard]] std::uint32_t shared_bytes_of_two() const;
  // For a kernel whose threads have nothing to do with each other.
  [[nodiscard]] std::uint32_t plain_threads() const;
};

// What an opening and the rounds after it share.
struct PlanCore {
  Geometry geometry;
  Rounds rounds;
  unsigned workspaces = 1;  // each with one graph in it
  std::uint32_t multiprocessors = 1;
  Survival survival;
  unsigned last_exact_round = 0;  // the later ones use Bloom filters
  std::vector<KernelRow> kernels;
  Arena arena;  // of each workspace
  std::uint32_t counts_words = kernels::kTallyWords;

  [[nodiscard]] Room cell_room_after(unsigned exact_rounds) const {
    return Room::of(survival.room_after(exact_rounds, geometry.cells()));
  }
  // Of each of the cells that a round with a Bloom filter leaves its survivors in.
  [[nodiscard]] Room room_after_filter(unsigned round) const;
  [[nodiscard]] std::uint32_t most_edges_after(unsigned all_rounds) const;
  bool operator==(const PlanCore&) const = default;
};

// A plan in the making: each of its parts adds its kernels, its memory and its tables.
struct Draft : PlanCore {
  // These two hold for what is added from now on. An opening may change the request's geometry, if
  // it leaves the nodes in another form.
  PlanRequest request;
  bool behind_screen = false;

  // Fails with Fault::out_of_memory if the kernel needs too much shared memory.
  KernelId add_kernel(KernelRow row);
  // Words of the counts buffer, which are 0 when a graph starts. Returns the first.
  std::uint32_t add_counts(std::uint32_t words);
  // For the packed and the loose entries of a grid.
  std::uint32_t add_table() { return add_counts(2 * geometry.cells()); }
};

}  // namespace corella
