#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

#include "pow/puzzle.hpp"

namespace corella {

// The SipHash keys that define one graph.
using Keys = std::array<std::uint64_t, 4>;

// Edge indices, ascending.
using Proof = std::vector<std::uint64_t>;

// An edge by its two nodes.
struct Edge {
  std::uint32_t u;
  std::uint32_t v;

  auto operator<=>(const Edge&) const = default;
};

// SipHash-2-4 without a length block. `state` starts as the keys, and moves on.
[[nodiscard]] constexpr std::uint64_t siphash_on(Keys& state, std::uint64_t input) {
  auto [a, b, c, d] = state;
  d ^= input;
#pragma GCC unroll 6
  for (int round = 0; round < 6; ++round) {
    if (round == 2) {
      a ^= input;
      c ^= 0xff;
    }
    a += b;
    c += d;
    b = std::rotl(b, 13) ^ a;
    d = std::rotl(d, 16) ^ c;
    a = std::rotl(a, 32) + d;
    c += b;
    b = std::rotl(b, 17) ^ c;
    d = std::rotl(d, 21) ^ a;
    c = std::rotl(c, 32);
  }
  state = {a, b, c, d};
  return a ^ b ^ c ^ d;
}

[[nodiscard]] constexpr std::uint64_t siphash(Keys keys, std::uint64_t input) {
  return siphash_on(keys, input);
}

// Cuckaroo makes its edges in blocks: each hash goes on from the state that the last one left, and
// is then mixed with the block's last.
inline constexpr unsigned kBlockEdges = 64;
using Block = std::array<std::uint64_t, kBlockEdges>;
[[nodiscard]] Block hash_block(Keys keys, std::uint64_t block);

[[nodiscard]] constexpr std::uint64_t edge_count(unsigned edge_bits) {
  return std::uint64_t{1} << edge_bits;
}

// A junction is where a cycle passes from one edge to the next: a pair of partner nodes in
// Cuckatoo, and one node in Cuckaroo. It has two spots, 2j and 2j + 1, as in
// kernels/common/junctions.cl.
[[nodiscard]] constexpr std::uint64_t spot_of(Family family, std::uint64_t node) {
  return family == Family::cuckaroo ? 2 * node : node;
}

// The nodes of a graph's edges. It keeps the last block, so ask in order, and from one thread.
class Graph {
 public:
  Graph(const Keys& keys, const Puzzle& puzzle) : keys_{keys}, puzzle_{puzzle} {}

  // Side 0 is U and side 1 is V.
  [[nodiscard]] std::uint64_t node(std::uint64_t edge, unsigned side) {
    const std::uint64_t hash = puzzle_.family == Family::cuckaroo
                                   ? block_of(edge)[edge % kBlockEdges] >> (32 * side)
                                   : siphash(keys_, (2 * edge) + side);
    return hash & (edge_count(puzzle_.edge_bits) - 1);
  }
  [[nodiscard]] Edge edge(std::uint64_t index) {
    return {static_cast<std::uint32_t>(node(index, 0)), static_cast<std::uint32_t>(node(index, 1))};
  }

 private:
  const Block& block_of(std::uint64_t edge) {
    if (block_number_ != edge / kBlockEdges) block_ = hash_block(keys_, edge / kBlockEdges);
    block_number_ = edge / kBlockEdges;
    return block_;
  }

  Keys keys_;
  Puzzle puzzle_;
  std::uint64_t block_number_ = ~0ULL;  // which no block has
  Block block_{};
};

}  // namespace corella
