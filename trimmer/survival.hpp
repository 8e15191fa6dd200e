#pragma once

#include <cstdint>

#include "trimmer/trimmer.hpp"

// How many edges a random graph has left, and how much room they need.
namespace corella {

// The mean after `rounds` exact rounds.
[[nodiscard]] double expected_edges(unsigned edge_bits, unsigned rounds);

// The fewest rounds whose mean is below `edges`; 0 if that is 0.
[[nodiscard]] unsigned rounds_to_leave(unsigned edge_bits, double edges);

// Room for one bucket's share of those edges, among `buckets`. A bucket exceeds it with a
// probability near 1e-13 (7.5 standard deviations). `clustering` is the count's variance over its
// mean: 1 where edges fall independently.
[[nodiscard]] std::uint32_t room_for(unsigned edge_bits, unsigned rounds, std::uint64_t buckets,
                                     double clustering);

// Rounds that leave the CPU a small share of the work. `fixed` rounds, if not 0, leave no choice.
[[nodiscard]] RoundRange rounds_for(unsigned edge_bits, unsigned fixed);

}  // namespace corella
