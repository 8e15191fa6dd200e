#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "trimmer/openings/opening.hpp"
#include "trimmer/rounds/later_rounds.hpp"

namespace corella {

// How to trim one size of graph on one device; docs/solver.md tells the story.
struct Plan : PlanCore {
  Opening opening;
  LaterRounds later;
  KernelId recover = 0;

  // Every launch of one graph, which shares the multiprocessors among so many graphs.
  [[nodiscard]] std::vector<Step> steps(const Goal& goal, unsigned side_by_side = 1) const;
  // For one graph, by the model.
  [[nodiscard]] double seconds_on(const DeviceLimits& device) const;

  // Each workspace has an arena and these two buffers.
  [[nodiscard]] std::uint64_t counts_bytes() const { return std::uint64_t{4} * counts_words; }
  [[nodiscard]] std::uint64_t survivor_bytes() const {
    return sizeof(Edge) * survivor_room(rounds.count);
  }
  [[nodiscard]] std::uint32_t survivor_room(unsigned all_rounds) const;
  [[nodiscard]] std::uint64_t arena_bytes() const { return arena.parts() * arena.part_bytes(); }
  [[nodiscard]] std::uint64_t memory_bytes() const;
  [[nodiscard]] std::string description() const;
  bool operator==(const Plan&) const = default;
};

}  // namespace corella
