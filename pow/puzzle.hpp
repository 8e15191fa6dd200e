#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace corella {

// Says how a graph's edges are made, and when two of them meet: Cuckatoo's at a node and its
// partner (node ^ 1), and Cuckaroo's at one node.
enum class Family : std::uint8_t { cuckatoo, cuckaroo };

inline constexpr unsigned kMinEdgeBits = 10;
inline constexpr unsigned kMaxEdgeBits = 32;

[[nodiscard]] constexpr unsigned max_edge_bits(Family family) {
  return family == Family::cuckaroo ? 29 : kMaxEdgeBits;
}

struct Puzzle {
  unsigned edge_bits = 32;
  unsigned proof_size = 42;
  Family family = Family::cuckatoo;

  [[nodiscard]] static constexpr Puzzle cuckaroo(unsigned edge_bits, unsigned proof_size = 42) {
    return {edge_bits, proof_size, Family::cuckaroo};
  }

  // The same graphs, with the length of cycle that every coin asks for.
  [[nodiscard]] constexpr Puzzle with_usual_proof() const {
    return {.edge_bits = edge_bits, .family = family};
  }
  // Smaller graphs are for tests, and no chain's rules hold for them.
  [[nodiscard]] constexpr bool has_mined_size() const {
    return edge_bits >= (family == Family::cuckaroo ? 29U : 31U);
  }
  bool operator==(const Puzzle&) const = default;
};

// "C32" or "CR29". It does not tell the proof's size.
[[nodiscard]] std::string name_of(const Puzzle& puzzle);
// The reverse, for every size that Corella solves.
[[nodiscard]] std::optional<Puzzle> puzzle_named(std::string_view name);
// For what gives a size and may give a name: without one it is Cuckatoo, and otherwise both agree.
[[nodiscard]] std::optional<Puzzle> puzzle_of_size(std::uint64_t edge_bits,
                                                   const std::optional<std::string>& name);

}  // namespace corella
