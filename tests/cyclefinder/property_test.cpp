#include <bit>
#include <set>

#include "cyclefinder/finder.hpp"
#include "cyclefinder/proofs.hpp"
#include "pow/verify.hpp"
#include "tests/property.hpp"

namespace corella::test {
namespace {

using EdgeSet = std::set<Edge>;

// By the definition: every node has one edge, as has its partner, and it is all one piece.
bool is_one_cycle(const EdgeSet& edges) {
  std::map<std::uint32_t, Edge> at_u;
  std::map<std::uint32_t, Edge> at_v;
  for (const Edge& edge : edges) {
    if (!at_u.emplace(edge.u, edge).second || !at_v.emplace(edge.v, edge).second) return false;
  }
  std::size_t walked = 0;
  for (Edge edge = *edges.begin(); walked == 0 || edge != *edges.begin(); walked += 2) {
    const auto across = at_u.find(edge.u ^ 1);
    if (across == at_u.end() || !at_v.contains(across->second.v ^ 1)) return false;
    edge = at_v.at(across->second.v ^ 1);
  }
  return walked == edges.size();
}

std::multiset<EdgeSet> cycles_among_all_subsets(const EdgeSet& edges, unsigned length) {
  std::multiset<EdgeSet> cycles;
  for (unsigned members = 0; members < 1U << edges.size(); ++members) {
    if (std::cmp_not_equal(std::popcount(members), length)) continue;
    EdgeSet subset;
    for (unsigned bits = members; const Edge& edge : edges) {
      if (std::exchange(bits, bits / 2) % 2 != 0) subset.insert(edge);
    }
    if (is_one_cycle(subset)) cycles.insert(subset);
  }
  return cycles;
}

// So few nodes that cycles share edges, and edges come twice.
TEST(FinderProperty, EqualsExhaustiveSearchWithSharedAndDuplicateEdges) {
  std::size_t with_shared_edges = 0;
  std::size_t with_duplicates = 0;
  for_all([&] {
    const std::uint32_t nodes = 4 + (2 * any_below(2U));
    std::vector<Edge> edges(any_below(17U));
    for (Edge& edge : edges) edge = {any_below(nodes), any_below(nodes)};
    const EdgeSet distinct{edges.begin(), edges.end()};
    for (const unsigned length : {2U, 4U, 6U}) {
      const auto search = find_cycles(edges, Family::cuckatoo, length);
      std::multiset<EdgeSet> found;
      EdgeSet used;
      for (const Cycle& cycle : search.cycles) {
        found.emplace(cycle.begin(), cycle.end());
        used.insert(cycle.begin(), cycle.end());
      }
      RC_ASSERT(search.complete && found == cycles_among_all_subsets(distinct, length));
      if (used.size() < found.size() * length) ++with_shared_edges;
      if (!found.empty() && distinct.size() < edges.size()) ++with_duplicates;
    }
  });
  EXPECT_GT(with_shared_edges, 5);
  EXPECT_GT(with_duplicates, 20);
}

// Every ascending choice of edges that the verifier accepts.
void exhaust(const Keys& keys, const Puzzle& puzzle, Proof& chosen, std::vector<Proof>& valid) {
  if (chosen.size() == puzzle.proof_size) {
    if (verify(keys, puzzle, chosen) == Verdict::ok) valid.push_back(chosen);
    return;
  }
  for (auto edge = chosen.empty() ? 0 : chosen.back() + 1; edge < edge_count(puzzle.edge_bits);
       ++edge) {
    chosen.push_back(edge);
    exhaust(keys, puzzle, chosen, valid);
    chosen.pop_back();
  }
}

// Of sixteen edges on sixteen nodes a side, many are equal. Each of those makes a proof of its own.
TEST(FinderProperty, GivesExactlyTheProofsThatVerify) {
  std::size_t proofs_seen = 0;
  std::size_t cycles_seen = 0;
  for_all([&](Keys keys) {
    for (unsigned trial = 0; trial < 12; ++trial, ++keys[0]) {
      const Puzzle puzzle{4, 2 + (2 * (trial % 3)),
                          trial % 2 == 0 ? Family::cuckatoo : Family::cuckaroo};
      Graph graph{keys, puzzle};
      std::vector<Edge> edges;
      std::vector<std::uint32_t> indices;
      for (std::uint32_t index = 0; index < 16; ++index) {
        edges.push_back(graph.edge(index));
        indices.push_back(index);
      }
      Proof chosen;
      std::vector<Proof> expected;
      exhaust(keys, puzzle, chosen, expected);
      const auto found = find_cycles(edges, puzzle.family, puzzle.proof_size);
      RC_ASSERT(proofs_of(found.cycles, graph, indices).proofs == expected);
      proofs_seen += expected.size();
      cycles_seen += found.cycles.size();
    }
  });
  EXPECT_GT(cycles_seen, 100);
  EXPECT_GT(proofs_seen, cycles_seen);
}

}  // namespace
}  // namespace corella::test
