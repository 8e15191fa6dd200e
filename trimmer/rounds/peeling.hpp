#pragma once

#include <optional>

#include "trimmer/planning/schedule.hpp"

namespace corella {

// Stands in for all rounds after the first hundred or so; see kernels/rounds/peel.cl.
struct Peeling {
  // Nothing if the graph is done by then, or if the tables do not fit.
  [[nodiscard]] static std::optional<Peeling> plan(Draft& draft, unsigned earliest_round);
  // With tables that have room for `edges`.
  [[nodiscard]] static Peeling after(Draft& draft, unsigned rounds, std::uint32_t edges);

  // Ends by listing what is left in `survivors`.
  void schedule(Schedule& schedule, const Cells& cells, const kernels::Grid& survivors) const;
  bool operator==(const Peeling&) const = default;

  unsigned after_rounds = 0;
  std::uint32_t edges = 0;
  Region tables;  // in part 0 alone
  KernelId clear = 0;
  KernelId link = 0;
  KernelId peel = 0;
  KernelId gather = 0;
};

}  // namespace corella
