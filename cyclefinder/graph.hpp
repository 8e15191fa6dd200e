#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "pow/graph.hpp"

namespace corella {

// A graph that keeps itself free of dead ends. Equal edges count as one.
class PrunedGraph {
 public:
  // Edge e has ends 2e (on side U) and 2e + 1 (on side V).
  using End = std::uint32_t;
  static constexpr std::uint32_t kNone = ~0U;

  // Keeps its memory from one graph to the next, since fresh pages cost more than the work.
  // Gives up, and returns false, once crowded nodes have cost `spare_steps` more than usual.
  [[nodiscard]] bool assign(std::span<const Edge> edges, Family family, std::uint64_t spare_steps);
  // Also removes whatever that leaves with a dead end.
  void remove(std::uint32_t edge);

  [[nodiscard]] bool removed(std::uint32_t edge) const { return removed_[edge] != 0; }
  // Each edge that came more than once, for each time that it came again.
  [[nodiscard]] std::span<const std::uint32_t> repeats() const { return repeats_; }
  // Those of both sides are numbered together, below junctions().
  [[nodiscard]] std::size_t junctions() const { return junctions_.size(); }
  [[nodiscard]] std::uint32_t junction_of(End end) const { return links_[end].node / 2; }
  // The ends that this one meets form a list. In Cuckaroo, that holds this end too.
  [[nodiscard]] End first_partner(End end) const {
    const std::uint32_t partner = links_[end].node ^ (family_ == Family::cuckatoo ? 1 : 0);
    return junctions_[partner / 2].nodes.at(partner % 2).first;
  }
  [[nodiscard]] End next_at_node(End end) const { return links_[end].next; }

 private:
  struct Node {
    End first = kNone;
    std::uint32_t degree = 0;
  };
  struct Junction {
    std::uint32_t key = 0;
    std::array<Node, 2> nodes;

    [[nodiscard]] bool is_free() const { return (nodes[0].first & nodes[1].first) == kNone; }
  };
  struct Link {
    std::uint32_t node = 0;  // twice its junction's slot, plus the parity of its spot
    End next = kNone;
  };

  [[nodiscard]] Node& node_at(std::uint32_t node) {
    return junctions_[node / 2].nodes.at(node % 2);
  }
  [[nodiscard]] std::uint32_t key_of(std::uint32_t node, unsigned side) const;
  [[nodiscard]] std::size_t home_of(std::uint32_t key) const;
  [[nodiscard]] std::uint32_t number(std::uint32_t node, unsigned side);
  // A node with so many edges leads none of them on.
  [[nodiscard]] std::uint32_t lonely_degree() const { return family_ == Family::cuckaroo ? 1 : 0; }
  void add(std::uint32_t edge, const Edge& nodes);
  void detach(End end);
  void prune();

  Family family_ = Family::cuckatoo;
  std::uint64_t steps_ = 0;          // past taken slots, and along a node's edges
  std::vector<Junction> junctions_;  // a hash table
  std::vector<Link> links_;          // of each end
  std::vector<std::uint8_t> removed_;
  std::vector<std::uint32_t> repeats_;
  std::vector<End> dead_ends_;  // each heads a list of them
};

}  // namespace corella
