#pragma once

#include <array>
#include <string>
#include <vector>

#include "trimmer/openings/wide/naming.hpp"

namespace corella {

// The opening for a device whose shared memory holds the nodes of a sixth or a ninth of a line.
// Edges are sorted once for each side, and every round is a sieve. Once the live nodes have names,
// two rounds merge the cuts of one side each.
struct WideOpening {
  static constexpr Family kFamily = Family::cuckatoo;

  struct Choice {
    unsigned workspaces = 1;
    unsigned rounds = 0;
    std::uint32_t cuts = 0;  // of each line
  };

  [[nodiscard]] static std::vector<Choice> choices(const PlanRequest& request);
  [[nodiscard]] static WideOpening plan(Draft& draft, const Choice& choice);
  [[nodiscard]] static bool follows(const Tuning& tuning) { return tuning.lean_rounds == 0; }

  [[nodiscard]] WholeEdges whole_edges() const;
  Cells schedule(Schedule& schedule) const;
  void finish(Schedule& schedule, const kernels::Grid& survivors) const {
    naming.restore_nodes(schedule, survivors);
  }
  [[nodiscard]] std::string description() const;
  bool operator==(const WideOpening&) const = default;

  KernelId seed = 0;
  KernelId hash = 0;
  KernelId wide_sieve = 0;
  KernelId named_sieve = 0;
  Naming naming;
  Room seeded;  // a multiple of `hashed`, so that a hashed line can take a seeded one's place
  Room hashed;
  Buckets half_merged;
  Buckets merged;
  std::uint32_t cuts = 0;
  unsigned rounds = 0;
  std::uint64_t store_offset = 0;
  std::array<std::uint32_t, 2> tables{};  // for even and odd rounds
};

}  // namespace corella
