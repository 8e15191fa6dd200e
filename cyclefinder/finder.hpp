#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "pow/graph.hpp"

namespace corella {

// Its edges in walking order.
using Cycle = std::vector<Edge>;

struct CycleSearch {
  std::vector<Cycle> cycles;
  bool complete = true;  // false if a limit ended the search
};

// Random graphs stay far below these; they bound the work on any other.
struct SearchLimits {
  std::uint64_t steps = 20'000'000;
  std::size_t cycles = 1024;
};

// Every cycle of `length` edges, also where cycles share edges. Equal edges count as one,
// but for a Cuckaroo cycle of two, which names that edge twice.
[[nodiscard]] CycleSearch find_cycles(std::span<const Edge> edges, Family family, unsigned length,
                                      const SearchLimits& limits = {});

}  // namespace corella
