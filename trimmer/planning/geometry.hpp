#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>

#include "pow/puzzle.hpp"

namespace corella {

[[nodiscard]] constexpr std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}
[[nodiscard]] constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

// How a node divides into line | fine | low bits; see kernels/common/buckets.cl.
struct Geometry {
  unsigned edge_bits = 0;
  unsigned line_bits = 0;
  unsigned fine_bits = 0;
  Family family = Family::cuckatoo;

  // A fine bucket has 2^15 junctions at most. Smaller graphs keep C32's proportions, so that they
  // run through the same kernels.
  [[nodiscard]] static Geometry of(const Puzzle& puzzle) {
    const unsigned most_low_bits = puzzle.family == Family::cuckaroo ? 15 : 16;
    const unsigned bucket_bits =
        puzzle.edge_bits - std::min(most_low_bits, puzzle.edge_bits * 5 / 8);
    return {puzzle.edge_bits, (bucket_bits + 1) / 2, bucket_bits / 2, puzzle.family};
  }

  [[nodiscard]] Puzzle puzzle() const { return {.edge_bits = edge_bits, .family = family}; }
  [[nodiscard]] unsigned offset_bits() const { return edge_bits - line_bits; }
  [[nodiscard]] unsigned low_bits() const { return offset_bits() - fine_bits; }
  [[nodiscard]] std::uint32_t lines() const { return 1U << line_bits; }
  [[nodiscard]] std::uint32_t fines() const { return 1U << fine_bits; }
  [[nodiscard]] std::uint32_t cells() const { return lines() * lines(); }
  [[nodiscard]] std::uint32_t fine_buckets() const { return lines() * fines(); }
  [[nodiscard]] std::uint32_t bitmap_words() const { return 1U << (edge_bits - 5); }
  // Two bits for each junction of a fine bucket, in whole vectors.
  [[nodiscard]] std::uint32_t fine_node_words() const {
    return std::max(4U, (1U << low_bits()) / (family == Family::cuckaroo ? 16 : 32));
  }
  bool operator==(const Geometry&) const = default;
};

// The room in each bucket of a grid.
struct Room {
  std::uint32_t entries = 0;

  // In steps that keep both halves of a bucket aligned to sectors, with a quad's slack for its
  // ends.
  [[nodiscard]] static Room of(std::uint32_t edges) { return {(edges + 4 + 15) / 16 * 16}; }

  [[nodiscard]] std::uint64_t bytes() const { return std::uint64_t{6} * entries; }
  auto operator<=>(const Room&) const = default;
};

}  // namespace corella
