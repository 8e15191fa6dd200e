#pragma once

#include "trimmer/planning/schedule.hpp"

namespace corella {

// Sorts edges into fine buckets, for as many lines at a time as a scratch area holds.
struct Splitting {
  [[nodiscard]] static Room fine_room(const Draft& draft, unsigned round);
  // The scratch area that one line needs.
  [[nodiscard]] static std::uint64_t line_bytes(const Draft& draft, unsigned round);
  // For edges in cells.
  [[nodiscard]] static Splitting plan(Draft& draft, unsigned round, const Region& scratch);
  // For edges in another form, which `row` sorts.
  [[nodiscard]] static Splitting plan(Draft& draft, unsigned round, const Region& scratch,
                                      const KernelRow& row);
  // For edges that are in fine buckets already.
  [[nodiscard]] static Splitting done(const Draft& draft, unsigned round, const Buckets& fine);
  // Log2 of the groups that should share a line, for a kernel that scatters.
  [[nodiscard]] unsigned spread_for(const Draft& draft, KernelId kernel) const;

  // Adds no launch if the splitting is done.
  [[nodiscard]] LineLauncher splitter_of(Schedule& schedule, const Cells& cells) const;
  void schedule(Schedule& schedule, const LineLauncher& fill, const LineLauncher& empty) const;
  bool operator==(const Splitting&) const = default;

  unsigned round = 0;
  std::optional<KernelId> split;
  Buckets fine;
  std::uint32_t fines = 0;  // of a line
  std::uint32_t lines_at_once = 0;
  unsigned spread_bits = 0;
};

}  // namespace corella
