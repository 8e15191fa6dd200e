#pragma once

#include <cstring>

#include "trimmer/planning/schedule.hpp"

namespace corella {

namespace kernels {
#include "kernels/openings/posted/arguments.h"

inline bool operator==(const Lists& a, const Lists& b) {
  return std::memcmp(&a, &b, sizeof a) == 0;
}
}  // namespace kernels

// The lists of the edges that enter one round; kernels/openings/posted/lists.cl explains them.
struct Listing {
  static constexpr std::uint32_t kMostSegments = 1024;

  // Its lists have no place in the arena yet.
  [[nodiscard]] static Listing of(const Draft& draft, unsigned round);
  [[nodiscard]] static Listing of(const Draft& draft, unsigned round, std::uint32_t segments);

  // With room ahead of each list, for those of the rounds up to `last_round` to take its place.
  [[nodiscard]] Listing followed_until(const Draft& draft, unsigned last_round) const;
  // The next round's, in that place.
  [[nodiscard]] Listing next(const Draft& draft) const;

  [[nodiscard]] std::uint32_t places() const { return lists.segments * lists.room; }
  // What the lists of so many lines take of each part of the arena.
  [[nodiscard]] std::uint64_t bytes_for(const Arena& arena, std::uint32_t lines) const;
  void place_ends(Draft& draft, const Lifetime& lifetime);

  // For a slice from `first_line` on.
  [[nodiscard]] KernelRow list_row(const Draft& draft, std::uint32_t first_line) const;
  [[nodiscard]] KernelRow relist_row(const Draft& draft) const;
  bool operator==(const Listing&) const = default;

  unsigned round = 0;
  kernels::Lists lists{};  // of all lines
  double filled = 1;       // the share of an octet's entries that are edges
};

}  // namespace corella
