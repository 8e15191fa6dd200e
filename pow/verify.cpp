#include "pow/verify.hpp"

#include <map>
#include <utility>

#include "support/text.hpp"

namespace corella {
namespace {

using Ends = std::array<std::uint64_t, 2>;

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> kWords{{
    {"ok", "valid"},
    {"wrong_length", "wrong cycle length"},
    {"edge_too_big", "edge too big"},
    {"not_ascending", "edges not ascending"},
    {"endpoint_mismatch", "endpoints don't match up"},
    {"branch", "branch in cycle"},
    {"dead_end", "cycle dead ends"},
    {"short_cycle", "cycle too short"},
}};

// The ends are spots.
Verdict walk(const std::vector<Ends>& ends, Family family) {
  std::array<std::map<std::uint64_t, std::vector<std::size_t>>, 2> edges_at_junction;
  for (std::size_t edge = 0; edge < ends.size(); ++edge) {
    for (const unsigned side : {0U, 1U})
      edges_at_junction[side][ends[edge][side] / 2].push_back(edge);
  }
  std::size_t edge = 0;
  unsigned side = 0;
  for (std::size_t moves = 1;; ++moves) {
    const auto& meeting = edges_at_junction[side][ends[edge][side] / 2];
    if (meeting.size() > 2) return Verdict::branch;
    const std::size_t other = meeting.front() == edge ? meeting.back() : meeting.front();
    const bool goes_on =
        family == Family::cuckaroo ? other != edge : ends[other][side] != ends[edge][side];
    if (!goes_on) return Verdict::dead_end;
    edge = other;
    side ^= 1;
    if (edge == 0 && side == 0) return moves == ends.size() ? Verdict::ok : Verdict::short_cycle;
  }
}

}  // namespace

Verdict verify(const Keys& keys, const Puzzle& puzzle, const Proof& proof) {
  if (proof.empty() || proof.size() != puzzle.proof_size) return Verdict::wrong_length;
  std::vector<Ends> ends;
  Graph graph{keys, puzzle};
  // Each of Cuckatoo's junctions contributes two nodes that differ in the last bit.
  const std::uint64_t odd = puzzle.family == Family::cuckatoo ? proof.size() / 2 % 2 : 0;
  Ends parity{odd, odd};
  for (std::size_t i = 0; i < proof.size(); ++i) {
    if (proof[i] >= edge_count(puzzle.edge_bits)) return Verdict::edge_too_big;
    if (i > 0 && proof[i] <= proof[i - 1]) return Verdict::not_ascending;
    ends.push_back({spot_of(puzzle.family, graph.node(proof[i], 0)),
                    spot_of(puzzle.family, graph.node(proof[i], 1))});
    parity = {parity[0] ^ ends.back()[0], parity[1] ^ ends.back()[1]};
  }
  return parity == Ends{} ? walk(ends, puzzle.family) : Verdict::endpoint_mismatch;
}

std::string to_string(const Proof& proof) { return join(proof, ","); }

std::string_view name_of(Verdict verdict) {
  return kWords.at(static_cast<std::size_t>(verdict)).first;
}

std::string_view explanation_of(Verdict verdict) {
  return kWords.at(static_cast<std::size_t>(verdict)).second;
}

}  // namespace corella
