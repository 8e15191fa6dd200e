#pragma once

#include <functional>

#include "trimmer/planning/schedule.hpp"

namespace corella {

// Sorts cells into fine buckets, for as many lines at a time as a scratch area holds.
struct Splitting {
  // Adds the launch that empties the fine buckets of some lines.
  using Reader =
      std::function<void(const kernels::Grid& fine, std::uint32_t first_line, std::uint32_t lines)>;

  [[nodiscard]] static Room fine_room(const Draft& draft, unsigned round);
  // The scratch area that one line needs.
  [[nodiscard]] static std::uint64_t line_bytes(const Draft& draft, unsigned round);
  [[nodiscard]] static Splitting plan(Draft& draft, unsigned round, const Region& scratch);
  // For edges that are in fine buckets already.
  [[nodiscard]] static Splitting done(const Draft& draft, unsigned round, const Buckets& fine);

  // Log2 of the groups that should share a line, for a kernel that scatters.
  [[nodiscard]] unsigned spread_for(const Draft& draft, KernelId kernel) const;
  void schedule(Schedule& schedule, const Cells& cells, std::uint32_t first_line,
                std::uint32_t lines, const Reader& reader) const;
  bool operator==(const Splitting&) const = default;

  unsigned round = 0;
  std::optional<KernelId> split;
  Buckets fine;
  std::uint32_t lines_at_once = 0;
  unsigned spread_bits = 0;
};

}  // namespace corella
