#include "pow/puzzle.hpp"

#include "support/format.hpp"

namespace corella {

std::string name_of(const Puzzle& puzzle) {
  return formatted("{}{}", puzzle.family == Family::cuckaroo ? "CR" : "C", puzzle.edge_bits);
}

std::optional<Puzzle> puzzle_named(std::string_view name) {
  for (const Family family : {Family::cuckatoo, Family::cuckaroo}) {
    for (unsigned edge_bits = kMinEdgeBits; edge_bits <= max_edge_bits(family); ++edge_bits) {
      const Puzzle puzzle{.edge_bits = edge_bits, .family = family};
      if (name_of(puzzle) == name) return puzzle;
    }
  }
  return std::nullopt;
}

std::optional<Puzzle> puzzle_of_size(std::uint64_t edge_bits,
                                     const std::optional<std::string>& name) {
  const auto puzzle = puzzle_named(name.value_or(formatted("C{}", edge_bits)));
  return puzzle && puzzle->edge_bits == edge_bits ? puzzle : std::nullopt;
}

}  // namespace corella
