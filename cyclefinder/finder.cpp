#include "cyclefinder/finder.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace corella {
namespace {

// Edge e has ends 2e (on side U) and 2e + 1 (on side V). Nodes are renumbered densely, both sides
// together, so that partners are still n and n ^ 1.
using End = std::uint32_t;
using Node = std::uint32_t;

constexpr std::uint32_t kNone = ~0U;

class Graph {
 public:
  explicit Graph(std::span<const Edge> edges)
      : node_(2 * edges.size()), next_(2 * edges.size(), kNone), removed_(edges.size()) {
    const Node nodes = number_side(edges, &Edge::v, 1, number_side(edges, &Edge::u, 0, 0));
    first_.assign(nodes, kNone);
    degree_.assign(nodes, 0);
    for (End end = 0; end < node_.size(); end += 2) {
      if (repeats_an_edge(end)) {
        removed_[end / 2] = 1;
        continue;
      }
      for (const End either : {end, end + 1}) {
        next_[either] = std::exchange(first_[node_[either]], either);
        ++degree_[node_[either]];
      }
    }
    for (End end = 0; end < node_.size(); ++end) {
      if (degree_[node_[end] ^ 1] == 0) remove(end / 2);
    }
  }

  // Also removes whatever that leaves with a dead end.
  void remove(std::uint32_t edge) {
    doomed_.push_back(edge);
    while (!doomed_.empty()) {
      edge = doomed_.back();
      doomed_.pop_back();
      if (std::exchange(removed_[edge], 1) != 0) continue;
      for (const End end : {2 * edge, (2 * edge) + 1}) {
        if (--degree_[node_[end]] != 0) continue;
        for (End other = first_partner(end); other != kNone; other = next_[other]) {
          doomed_.push_back(other / 2);
        }
      }
    }
  }

  [[nodiscard]] bool removed(std::uint32_t edge) const { return removed_[edge] != 0; }
  [[nodiscard]] std::size_t pairs() const { return first_.size() / 2; }
  [[nodiscard]] std::uint32_t pair_of(End end) const { return node_[end] / 2; }
  // The ends at the partner of this end's node form a list.
  [[nodiscard]] End first_partner(End end) const { return first_[node_[end] ^ 1]; }
  [[nodiscard]] End next_at_node(End end) const { return next_[end]; }

 private:
  // Returns the first number left unused.
  Node number_side(std::span<const Edge> edges, std::uint32_t Edge::* side, End parity,
                   Node unused) {
    struct Numbered {
      std::uint32_t pair = kNone;
      Node number = 0;
    };
    // Nodes are hashes already, so their low bits index the table.
    std::vector<Numbered> table(std::bit_ceil((edges.size() * 3 / 2) + 1));
    const std::size_t mask = table.size() - 1;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      const std::uint32_t node = edges[edge].*side;
      std::size_t slot = (node / 2) & mask;
      while (table[slot].pair != kNone && table[slot].pair != node / 2) slot = (slot + 1) & mask;
      if (table[slot].pair == kNone) table[slot] = {node / 2, std::exchange(unused, unused + 2)};
      node_[(2 * edge) + parity] = table[slot].number + (node % 2);
    }
    return unused;
  }

  [[nodiscard]] bool repeats_an_edge(End u_end) const {
    for (End other = first_[node_[u_end]]; other != kNone; other = next_[other]) {
      if (node_[other + 1] == node_[u_end + 1]) return true;
    }
    return false;
  }

  std::vector<Node> node_;
  std::vector<End> next_;
  std::vector<std::uint8_t> removed_;
  std::vector<End> first_;
  std::vector<std::uint32_t> degree_;
  std::vector<std::uint32_t> doomed_;
};

// Finds the cycles through one edge after another, depth first. Each edge is then removed, so no
// cycle is found twice and the graph soon melts away.
class Search {
 public:
  Search(std::span<const Edge> edges, unsigned length, const SearchLimits& limits)
      : edges_{edges}, length_{length}, limits_{limits}, graph_{edges}, visited_(graph_.pairs()) {}

  CycleSearch run() {
    for (std::uint32_t edge = 0; edge < edges_.size() && result_.complete; ++edge) {
      if (graph_.removed(edge)) continue;
      search_from(edge);
      graph_.remove(edge);
    }
    return std::move(result_);
  }

 private:
  struct Move {
    End exit;       // the end by which the path leaves its edge
    End candidate;  // the next end by which it might enter another
  };

  void advance(End exit) {
    visited_[graph_.pair_of(exit)] = 1;
    path_.push_back({exit, graph_.first_partner(exit)});
  }

  void search_from(std::uint32_t start) {
    advance(2 * start);
    while (!path_.empty() && result_.complete) {
      result_.complete = ++steps_ <= limits_.steps;
      const End entry = path_.back().candidate;
      if (entry == kNone) {
        visited_[graph_.pair_of(path_.back().exit)] = 0;
        path_.pop_back();
        continue;
      }
      path_.back().candidate = graph_.next_at_node(entry);
      if (path_.size() == length_) {
        if (entry / 2 == start) record_cycle();
      } else if (!graph_.removed(entry / 2) && visited_[graph_.pair_of(entry ^ 1)] == 0) {
        advance(entry ^ 1);
      }
    }
  }

  void record_cycle() {
    if (result_.cycles.size() == limits_.cycles) {
      result_.complete = false;
      return;
    }
    Cycle& cycle = result_.cycles.emplace_back();
    for (const Move& move : path_) cycle.push_back(edges_[move.exit / 2]);
  }

  std::span<const Edge> edges_;
  unsigned length_;
  SearchLimits limits_;
  Graph graph_;
  std::vector<std::uint8_t> visited_;
  std::vector<Move> path_;
  std::uint64_t steps_ = 0;
  CycleSearch result_;
};

}  // namespace

CycleSearch find_cycles(std::span<const Edge> edges, unsigned length, const SearchLimits& limits) {
  return Search{edges, length, limits}.run();
}

}  // namespace corella
