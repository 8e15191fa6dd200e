#include "cyclefinder/finder.hpp"

#include <set>
#include <utility>

#include "cyclefinder/graph.hpp"

namespace corella {
namespace {

using End = PrunedGraph::End;

// Finds the cycles through one edge after another, depth first. Each edge is then removed, so no
// cycle is found twice and the graph soon melts away.
class Search {
 public:
  Search(std::span<const Edge> edges, PrunedGraph& graph, unsigned length,
         const SearchLimits& limits)
      : edges_{edges},
        length_{length},
        limits_{limits},
        graph_{graph},
        visited_(graph_.junctions()) {}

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
    visited_[graph_.junction_of(exit)] = true;
    path_.push_back({exit, graph_.first_partner(exit)});
  }

  void search_from(std::uint32_t start) {
    advance(2 * start);
    while (!path_.empty() && result_.complete) {
      result_.complete = ++steps_ <= limits_.steps;
      const End entry = path_.back().candidate;
      if (entry == PrunedGraph::kNone) {
        visited_[graph_.junction_of(path_.back().exit)] = false;
        path_.pop_back();
        continue;
      }
      path_.back().candidate = graph_.next_at_node(entry);
      if (entry == path_.back().exit) continue;
      if (path_.size() == length_) {
        if (entry / 2 == start) record_cycle();
      } else if (!graph_.removed(entry / 2) && !visited_[graph_.junction_of(entry ^ 1)]) {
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
  PrunedGraph& graph_;
  std::vector<bool> visited_;
  std::vector<Move> path_;
  std::uint64_t steps_ = 0;
  CycleSearch result_;
};

// In Cuckaroo, two edges between the same two nodes are a cycle, and the only kind of that length.
CycleSearch doubled_edges(std::span<const Edge> edges, const PrunedGraph& graph,
                          const SearchLimits& limits) {
  std::set<Edge> doubled;
  for (const std::uint32_t edge : graph.repeats()) doubled.insert(edges[edge]);
  CycleSearch result{.complete = doubled.size() <= limits.cycles};
  for (const Edge& edge : doubled) {
    if (result.cycles.size() < limits.cycles) result.cycles.push_back({edge, edge});
  }
  return result;
}

}  // namespace

CycleSearch find_cycles(std::span<const Edge> edges, Family family, unsigned length,
                        const SearchLimits& limits) {
  static thread_local PrunedGraph graph;
  if (!graph.assign(edges, family, limits.steps)) return {.complete = false};
  if (family == Family::cuckaroo && length == 2) return doubled_edges(edges, graph, limits);
  return Search{edges, graph, length, limits}.run();
}

}  // namespace corella
