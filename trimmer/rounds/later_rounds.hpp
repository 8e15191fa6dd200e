#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "trimmer/rounds/peeling.hpp"
#include "trimmer/rounds/screen.hpp"
#include "trimmer/rounds/split_round.hpp"

namespace corella {

// What follows any opening:
//   split rounds  trim the whole edges in place, until a Bloom filter can hold a line's nodes;
//   the screen    comes before one of those, and abandons most graphs that have no cycle;
//   the tail      filters them from one area into another;
//   peeling       stands in for all the rounds after those, or else gather ends the graph.
struct LaterRounds {
  [[nodiscard]] static LaterRounds plan(Draft& draft, const WholeEdges& whole, bool screened);

  // Before peeling, if there is any.
  [[nodiscard]] unsigned last_round_for(const Goal& goal) const {
    return peeling ? std::min(peeling->after_rounds, goal.rounds) : goal.rounds;
  }
  // Ends by listing what is left in `survivors`.
  void schedule(Schedule& schedule, Cells cells, const kernels::Grid& survivors) const;
  [[nodiscard]] std::string description() const;
  bool operator==(const LaterRounds&) const = default;

  unsigned first_round = 0;
  std::vector<SplitRound> split_rounds;
  std::optional<Screen> screen;
  unsigned first_tail_round = 0;
  KernelId tail = 0;
  KernelId gather = 0;
  Room tail_room;
  std::array<std::uint64_t, 2> areas{};   // which the tail writes in turn
  std::array<std::uint32_t, 2> tables{};  // for even and odd rounds
  std::optional<Peeling> peeling;
};

}  // namespace corella
