#pragma once

#include <optional>

#include "trimmer/rounds/joining.hpp"
#include "trimmer/rounds/splitting.hpp"

namespace corella {

namespace kernels {
#include "kernels/rounds/screen/arguments.h"
}

// Finds out whether a graph has a cycle of the wanted length, for a fraction of what the remaining
// rounds cost, and abandons it if not. See kernels/rounds/screen/paths.cl.
struct Screen {
  static constexpr unsigned kLongestCycle = 255;  // what a path has bits to measure

  [[nodiscard]] static bool runs_for(const Goal& goal) {
    return goal.cycle_length > 0 && goal.cycle_length <= kLongestCycle;
  }
  // What it adds to a plan's counts buffer.
  [[nodiscard]] static std::uint64_t counts_bytes(const PlanRequest& request);
  // At the start of `round`; nothing if its buckets are too large for the device. It splits the
  // edges unless that is `done`.
  [[nodiscard]] static std::optional<Screen> plan(Draft& draft, unsigned round,
                                                  const std::optional<Splitting>& done);

  // Leaves the edges as they are. It adds nothing unless it runs for the goal.
  void schedule(Schedule& schedule, Cells& cells) const;
  bool operator==(const Screen&) const = default;

  unsigned round = 0;
  Tiers tiers;
  Splitting splitting;
  KernelId join_edges = 0;
  KernelId join_paths = 0;
  KernelId dismiss = 0;
  Region own;
  Region relayed;
  std::uint32_t own_capacity = 0;
  std::uint32_t relay_capacity = 0;
  std::uint32_t sizes_table = 0;
  std::uint32_t relays_table = 0;
};

}  // namespace corella
