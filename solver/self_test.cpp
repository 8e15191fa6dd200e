#include "solver/self_test.hpp"

#include <array>

#include "pow/keys.hpp"

namespace corella {
namespace {

// From 10 edge bits up: a nonce whose default keys give a 42-cycle. The proofs need not be stored,
// since the verifier recognises one.
constexpr auto kCuckatooNonces = std::to_array<std::uint32_t>(
    {869, 77, 12, 42, 51, 4, 24, 24, 8, 68, 32, 0, 4, 2, 36, 18, 40, 13, 11, 20, 96, 99, 17});
constexpr auto kCuckarooNonces = std::to_array<std::uint32_t>(
    {66, 13, 32, 153, 20, 16, 45, 49, 34, 16, 23, 32, 41, 35, 140, 7, 13, 5, 26, 38});
static_assert(kMinEdgeBits + kCuckatooNonces.size() - 1 == max_edge_bits(Family::cuckatoo));
static_assert(kMinEdgeBits + kCuckarooNonces.size() - 1 == max_edge_bits(Family::cuckaroo));

std::vector<std::uint32_t> further_nonces(const Puzzle& puzzle) {
  if (puzzle == Puzzle{19}) return {141, 184};
  if (puzzle == Puzzle{31}) return {101, 197};
  if (puzzle == Puzzle{32}) return {47, 155, 231, 339, 345, 365, 373};
  if (puzzle == Puzzle::cuckaroo(29)) return {82, 84, 189, 205, 238, 299};
  return {};
}

}  // namespace

std::vector<GraphTask> known_graphs(const Puzzle& puzzle) {
  const unsigned row = puzzle.edge_bits - kMinEdgeBits;
  auto nonces = further_nonces(puzzle.with_usual_proof());
  nonces.insert(nonces.begin(), puzzle.family == Family::cuckaroo ? kCuckarooNonces.at(row)
                                                                  : kCuckatooNonces.at(row));
  std::vector<GraphTask> graphs;
  graphs.reserve(nonces.size());
  for (const auto nonce : nonces) graphs.push_back({default_keys(puzzle.family, nonce), nonce});
  return graphs;
}

GraphTask self_test_graph(const Puzzle& puzzle) {
  GraphTask graph = known_graphs(puzzle).front();
  graph.known_answer = true;
  return graph;
}

void self_test(Trimmer& trimmer, const Puzzle& puzzle) {
  unsigned remaining = trimmer.concurrency();
  const auto next = [&](const std::stop_token&) -> std::optional<GraphTask> {
    if (remaining == 0) return std::nullopt;
    --remaining;
    return self_test_graph(puzzle);
  };
  run_pipeline(trimmer, puzzle, next, [](const GraphResult&) {});
}

}  // namespace corella
