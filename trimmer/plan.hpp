#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "trimmer/shapes.hpp"
#include "trimmer/trimmer.hpp"

namespace corella {

// The room in each bucket of a grid.
struct Room {
  std::uint32_t entries = 0;

  // In steps that keep both halves of a bucket aligned to sectors, with a quad's slack for its
  // ends.
  [[nodiscard]] static Room of(std::uint32_t edges) { return {(edges + 4 + 15) / 16 * 16}; }

  [[nodiscard]] std::uint64_t bytes(std::uint64_t buckets) const { return 6 * buckets * entries; }
  auto operator<=>(const Room&) const = default;
};

// One round of split and trim.
struct RoundPlan {
  Room seeded;  // the cells it reads, in the rounds that seed their own
  Room fine;
  std::vector<std::uint32_t> slices;  // lines seeded at a time
  std::uint32_t lines_at_once = 0;    // lines split and trimmed at a time
  std::uint64_t scratch_offset = 0;
  unsigned seed_spread = 0;
  unsigned split_spread = 0;
  unsigned trim_spread = 0;
};

// How to trim one size of graph on one device; docs/solver.md tells the story. Rounds go:
//   lean rounds   seed slice by slice, and keep only a bit for each edge;
//   one round     seeds slice by slice, and keeps its survivors as whole edges, in the store;
//   split rounds  trim the store in place, through the scratch area;
//   tail rounds   move the few edges left between the store and the scratch area.
struct Plan {
  Geometry geometry;
  std::array<Shape, kStages> shapes;
  RoundRange rounds;
  unsigned lean_rounds = 0;
  std::vector<RoundPlan> exact_rounds;  // all those before the tail
  Room whole;                           // the cells of whole edges
  Room tail;

  unsigned lanes = 1;  // each has its own copy of the buffers below
  unsigned arena_parts = 1;
  std::uint64_t store_bytes = 0;
  std::uint64_t scratch_bytes = 0;

  [[nodiscard]] const Shape& shape(Stage stage) const {
    return shapes.at(static_cast<std::size_t>(stage));
  }
  [[nodiscard]] Stage seed_of(unsigned round) const;
  [[nodiscard]] Stage trim_of(unsigned round) const;
  [[nodiscard]] bool uses(Stage stage) const;
  [[nodiscard]] Room tail_room(unsigned after_rounds) const;
  [[nodiscard]] std::uint32_t survivor_room(unsigned after_rounds) const;
  // Three tables of counts for each exact round, and two for the tail.
  [[nodiscard]] std::uint32_t table_start(std::size_t table) const;

  // The arena is   store | scratch | live-edge bitmap,   and later   whole edges | scratch.
  [[nodiscard]] std::uint64_t alive_offset() const { return store_bytes + scratch_bytes; }
  [[nodiscard]] std::uint64_t arena_bytes() const { return alive_offset() + alive_bytes(); }
  [[nodiscard]] std::uint64_t part_bytes() const { return arena_bytes() / arena_parts; }
  [[nodiscard]] std::uint64_t whole_bytes() const { return whole.bytes(geometry.cells()); }
  [[nodiscard]] std::uint64_t counts_bytes() const;
  [[nodiscard]] std::uint64_t alive_bytes() const;
  [[nodiscard]] std::uint64_t survivor_bytes() const {
    return sizeof(Edge) * survivor_room(rounds.fewest);
  }
  [[nodiscard]] std::uint64_t memory_bytes() const;
  [[nodiscard]] std::string description() const;
};

// Nodes that one launch of recovery looks for, and edges that it can report.
inline constexpr std::uint32_t kRecoveryNodes = 256;
inline constexpr std::uint32_t kRecoveryEdges = 2047;

}  // namespace corella
