#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "cyclefinder/finder.hpp"

// From cycles of nodes to proofs of edge indices.
namespace corella {

// Ascending, each once.
[[nodiscard]] std::vector<std::uint32_t> u_nodes_of(std::span<const Cycle> cycles);

struct CycleProofs {
  std::vector<Proof> proofs;  // in order
  std::size_t unmatched = 0;  // cycles with an edge that no candidate has
  bool complete = true;       // false if there were more than `limit`
};

// Looks the cycles' edges up among `candidates`, edge indices of the graph. Where several indices
// have the same two nodes, each choice is a proof of its own.
[[nodiscard]] CycleProofs proofs_of(std::span<const Cycle> cycles, Graph graph,
                                    std::span<const std::uint32_t> candidates,
                                    std::size_t limit = SearchLimits{}.cycles);

}  // namespace corella
