#include "cyclefinder/graph.hpp"

#include <utility>

namespace corella {
namespace {

// Nearly every access misses the cache, so the loops fetch this many steps ahead.
constexpr std::size_t kLookAhead = 12;
constexpr std::uint64_t kStepsForAnEdge = 32;  // a random graph takes 10 at the most

}  // namespace

bool PrunedGraph::assign(std::span<const Edge> edges, Family family, std::uint64_t spare_steps) {
  family_ = family;
  repeats_.clear();
  steps_ = 0;
  junctions_.assign((edges.size() * 9 / 4) + 1, {});
  dead_ends_.clear();
  links_.resize(2 * edges.size());
  removed_.assign(edges.size(), 0);
  for (std::uint32_t edge = 0; edge < edges.size(); ++edge) {
    if (edge + kLookAhead < edges.size()) {
      __builtin_prefetch(&junctions_[home_of(key_of(edges[edge + kLookAhead].u, 0))]);
      __builtin_prefetch(&junctions_[home_of(key_of(edges[edge + kLookAhead].v, 1))]);
    }
    add(edge, edges[edge]);
    if (steps_ > (kStepsForAnEdge * edge) + spare_steps) return false;
  }
  for (const auto& [key, nodes] : junctions_) {
    const bool is_dead_end = family_ == Family::cuckaroo
                                 ? nodes[0].degree == 1
                                 : (nodes[0].degree == 0) != (nodes[1].degree == 0);
    // Just one of the two lists is empty, and this is the other.
    if (is_dead_end) dead_ends_.push_back(nodes[0].first & nodes[1].first);
  }
  prune();
  return true;
}

void PrunedGraph::remove(std::uint32_t edge) {
  if (std::exchange(removed_[edge], 1) != 0) return;
  detach(2 * edge);
  detach((2 * edge) + 1);
  prune();
}

std::uint32_t PrunedGraph::key_of(std::uint32_t node, unsigned side) const {
  return static_cast<std::uint32_t>(spot_of(family_, node) & ~1ULL) | side;
}

std::size_t PrunedGraph::home_of(std::uint32_t key) const {
  constexpr std::uint32_t kGoldenRatio = 0x9e3779b1;
  const std::uint32_t fraction = key * kGoldenRatio;
  return fraction * junctions_.size() >> 32;
}

std::uint32_t PrunedGraph::number(std::uint32_t node, unsigned side) {
  const std::uint32_t key = key_of(node, side);
  std::size_t slot = home_of(key);
  while (junctions_[slot].key != key && !junctions_[slot].is_free()) {
    ++steps_;
    if (++slot == junctions_.size()) slot = 0;
  }
  junctions_[slot].key = key;
  return static_cast<std::uint32_t>((2 * slot) + (spot_of(family_, node) % 2));
}

void PrunedGraph::add(std::uint32_t edge, const Edge& nodes) {
  const auto attach = [&](End end, std::uint32_t node) {
    links_[end] = {node, std::exchange(node_at(node).first, end)};
    ++node_at(node).degree;
  };
  const End u_end = 2 * edge;
  attach(u_end, number(nodes.u, 0));
  attach(u_end + 1, number(nodes.v, 1));
  for (End other = links_[u_end].next; other != kNone; other = links_[other].next) {
    ++steps_;
    if (links_[other + 1].node != links_[u_end + 1].node) continue;
    removed_[edge] = 1;
    repeats_.push_back(edge);
    for (const End end : {u_end, u_end + 1}) --node_at(links_[end].node).degree;
    return;
  }
}

void PrunedGraph::detach(End end) {
  if (--node_at(links_[end].node).degree != lonely_degree()) return;
  if (const End partner = first_partner(end); partner != kNone) dead_ends_.push_back(partner);
}

// Breadth first, so that the steps ahead are known. A dead end's own node no longer matters.
void PrunedGraph::prune() {
  for (std::size_t i = 0; i < dead_ends_.size(); ++i) {
    if (i + (2 * kLookAhead) < dead_ends_.size()) {
      __builtin_prefetch(&links_[dead_ends_[i + (2 * kLookAhead)]]);
      __builtin_prefetch(&junctions_[junction_of(dead_ends_[i + kLookAhead] ^ 1)]);
    }
    const End end = dead_ends_[i];
    if (links_[end].next != kNone) dead_ends_.push_back(links_[end].next);
    if (std::exchange(removed_[end / 2], 1) == 0) detach(end ^ 1);
  }
  dead_ends_.clear();
}

}  // namespace corella
