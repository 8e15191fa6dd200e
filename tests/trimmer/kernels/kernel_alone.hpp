#pragma once

#include "tests/trimmer/footprint.hpp"
#include "tests/trimmer/on_gpu.hpp"
#include "tests/trimmer/workbench.hpp"

namespace corella::test {

// A test of one kernel alone, against a few lines of CPU code.
class KernelAlone : public OnGpu {
 protected:
  // A third of the edges crowd at a few nodes, and some come twice.
  Edges awkward_edges(unsigned edge_bits, std::size_t count) {
    const auto any_node = [&] {
      return static_cast<std::uint32_t>(random_keys()[0] >> (64 - edge_bits));
    };
    const std::uint32_t last = (1U << edge_bits) - 1;
    Edges edges{{0, 0}, {0, last}, {last, 0}};
    while (edges.size() < count) {
      const auto edge =
          edges.emplace(edges.size() % 3 == 0 ? any_node() & ~14U : any_node(), any_node());
      if (edges.size() % 97 == 0) edges.insert(*edge);
    }
    return edges;
  }

  // (U node, edge index)
  static Edges seeded_edges(const Keys& keys, unsigned edge_bits) {
    Graph graph{keys, {edge_bits}};
    Edges edges;
    for (std::uint32_t edge = 0; edge < edge_count(edge_bits); ++edge)
      edges.emplace(graph.node(edge, 0), edge);
    return edges;
  }

  // With each near end, which is an edge index, replaced by that edge's V node.
  static Edges hashed(const Edges& edges, const Keys& keys, unsigned edge_bits) {
    Graph graph{keys, {edge_bits}};
    Edges whole;
    for (const auto& [edge, far] : edges) whole.emplace(graph.node(edge, 1), far);
    return whole;
  }
};

}  // namespace corella::test
