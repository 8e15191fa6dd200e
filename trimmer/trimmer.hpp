#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

#include "pow/graph.hpp"

namespace corella {

// The cycles, shorter than the wanted ones, that the screen has met in graphs which it dismissed.
// They are some 75 times as many as solutions, so a lack of them shows sooner.
struct ShortCycles {
  std::uint64_t found = 0;
  double expected = 0;
};

// What is left of a graph. It holds every edge of every wanted cycle, unless edges were dropped.
struct Survivors {
  std::vector<Edge> edges;
  std::uint64_t dropped = 0;
  ShortCycles short_cycles;
};

struct RecoveredEdges {
  std::vector<std::uint32_t> indices;
  std::uint64_t dropped = 0;
};

// What is wanted of one graph.
struct Goal {
  unsigned rounds = 0;  // the trimmer's own number, or more
  // If not 0, a graph with no cycle of this length may be left with no edge at all.
  unsigned cycle_length = 0;
};

// One stage of one graph, measured with the device to itself.
struct StageProfile {
  std::string name;
  double milliseconds = 0;
  std::uint64_t edges = 0;  // that the stage takes in
  std::uint64_t bytes = 0;  // that it must move through device memory
  std::uint64_t hashes = 0;
};

// Keys in, surviving edges out. A round drops each edge that meets no other on one side;
// the first looks at side U.
class Trimmer {
 public:
  Trimmer() = default;
  Trimmer(const Trimmer&) = delete;
  Trimmer& operator=(const Trimmer&) = delete;
  virtual ~Trimmer() = default;

  // How many threads must be in trim() at once for the device never to idle.
  [[nodiscard]] virtual unsigned concurrency() const = 0;
  [[nodiscard]] virtual unsigned rounds() const = 0;
  [[nodiscard]] virtual std::uint64_t memory_bytes() const = 0;
  [[nodiscard]] virtual std::string description() const = 0;

  // Gives nothing, soon, once `abandon` is set. Fails with Fault::device if the device loses edges.
  [[nodiscard]] virtual std::optional<Survivors> trim(const Keys& keys, const Goal& goal,
                                                      std::stop_token abandon) = 0;

  // Every edge of the graph that ends in one of `u_nodes`, which ascend. Runs beside trim().
  [[nodiscard]] virtual RecoveredEdges recover(const Keys& keys,
                                               std::span<const std::uint32_t> u_nodes) = 0;

  [[nodiscard]] virtual std::vector<StageProfile> profile(const Keys& keys, const Goal& goal) = 0;
};

}  // namespace corella
