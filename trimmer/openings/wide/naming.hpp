#pragma once

#include <array>
#include <optional>

#include "trimmer/openings/wide/sieves.hpp"
#include "trimmer/planning/schedule.hpp"

namespace corella {

// Two rounds of a wide plan give the live nodes of one side each a name, so that the cuts of a line
// can be merged and still be sieved exactly. See kernels/openings/wide/names.cl.
struct Naming {
  // The first round that has so few live nodes, and the geometry of their names.
  struct Start {
    unsigned round = 0;
    Geometry names;
  };

  [[nodiscard]] static Start start_for(const PlanRequest& request, std::uint32_t cuts,
                                       const Survival& survival);
  // `sieve` is the row of the rounds before. Leaves the names' geometry in the draft's request.
  [[nodiscard]] static Naming plan(Draft& draft, const KernelRow& sieve, const Start& start);

  [[nodiscard]] unsigned last_round() const { return first_round + 1; }
  [[nodiscard]] std::uint64_t tables_of(unsigned round) const { return tables.at((round - 1) % 2); }
  // Gives the listed survivors their nodes back.
  void restore_nodes(Schedule& schedule, const kernels::Grid& survivors) const;
  bool operator==(const Naming&) const = default;

  unsigned first_round = 0;
  KernelId rename = 0;
  KernelId restore = 0;
  std::array<std::uint64_t, 2> tables{};  // of each side, as bytes into each part of the arena
};

}  // namespace corella
