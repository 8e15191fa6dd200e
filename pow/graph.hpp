#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <vector>

namespace corella {

// The SipHash keys that define one graph.
using Keys = std::array<std::uint64_t, 4>;

// Edge indices, ascending.
using Proof = std::vector<std::uint64_t>;

inline constexpr unsigned kMinEdgeBits = 10;
inline constexpr unsigned kMaxEdgeBits = 32;

struct Puzzle {
  unsigned edge_bits = 32;
  unsigned proof_size = 42;

  bool operator==(const Puzzle&) const = default;
};

// An edge by its two nodes.
struct Edge {
  std::uint32_t u;
  std::uint32_t v;

  auto operator<=>(const Edge&) const = default;
};

// Cuckatoo's SipHash-2-4: the keys are the initial state, and there is no length block.
[[nodiscard]] constexpr std::uint64_t siphash(const Keys& keys, std::uint64_t input) {
  std::uint64_t a = keys[0];
  std::uint64_t b = keys[1];
  std::uint64_t c = keys[2];
  std::uint64_t d = keys[3] ^ input;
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
  return a ^ b ^ c ^ d;
}

[[nodiscard]] constexpr std::uint64_t edge_count(unsigned edge_bits) {
  return std::uint64_t{1} << edge_bits;
}

// Side 0 is U and side 1 is V.
[[nodiscard]] constexpr std::uint64_t node_of(const Keys& keys, unsigned edge_bits,
                                              std::uint64_t edge, unsigned side) {
  return siphash(keys, (2 * edge) + side) & (edge_count(edge_bits) - 1);
}

[[nodiscard]] constexpr Edge edge_at(const Keys& keys, unsigned edge_bits, std::uint64_t edge) {
  return {static_cast<std::uint32_t>(node_of(keys, edge_bits, edge, 0)),
          static_cast<std::uint32_t>(node_of(keys, edge_bits, edge, 1))};
}

}  // namespace corella
