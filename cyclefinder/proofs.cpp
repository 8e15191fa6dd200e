#include "cyclefinder/proofs.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace corella {

std::vector<std::uint32_t> u_nodes_of(std::span<const Cycle> cycles) {
  std::set<std::uint32_t> nodes;
  for (const Cycle& cycle : cycles) {
    for (const Edge& edge : cycle) nodes.insert(edge.u);
  }
  return {nodes.begin(), nodes.end()};
}

CycleProofs proofs_of(std::span<const Cycle> cycles, Graph graph,
                      std::span<const std::uint32_t> candidates, std::size_t limit) {
  std::map<Edge, std::set<std::uint32_t>> indices_of;
  for (const auto index : candidates) indices_of[graph.edge(index)].insert(index);

  CycleProofs result;
  const auto keep_within_limit = [&](std::vector<Proof>& proofs) {
    if (proofs.size() <= limit) return;
    proofs.resize(limit);
    result.complete = false;
  };
  for (const Cycle& cycle : cycles) {
    std::vector<Proof> choices(1);
    const bool is_doubled = cycle.front() == cycle.back();
    for (const Edge& edge : cycle) {
      std::vector<Proof> longer;
      for (const auto index : indices_of[edge]) {
        for (const Proof& choice : choices) {
          if (is_doubled && !choice.empty() && index <= choice.back()) continue;
          longer.emplace_back(choice).push_back(index);
        }
      }
      choices = std::move(longer);
      keep_within_limit(choices);
    }
    if (choices.empty()) ++result.unmatched;
    for (Proof& proof : choices) std::ranges::sort(result.proofs.emplace_back(std::move(proof)));
    keep_within_limit(result.proofs);
  }
  std::ranges::sort(result.proofs);
  return result;
}

}  // namespace corella
