#pragma once

#include "trimmer/openings/posted/mail.hpp"
#include "trimmer/rounds/split_round.hpp"

namespace corella {

// The opening for a card that is short of memory or of bandwidth. Each round lists the live edges
// by line, and hashes them a second time. A posted round moves no edges: it sends each node to be
// judged, and gets one bit back. The last round makes whole edges as it judges.
struct PostedOpening {
  static constexpr Family kFamily = Family::cuckatoo;

  struct Choice {
    unsigned workspaces = 1;
    unsigned posted_rounds = 0;
    std::uint32_t scratch_lines = 0;
  };

  // As many lines as there is room to list.
  struct Slice {
    kernels::Lists lists{};
    KernelId list = 0;
    std::optional<KernelId> deposit;  // unless the next round relists

    bool operator==(const Slice&) const = default;
  };

  struct Round {
    std::vector<Slice> slices;
    Mail mail;        // of all but the last round
    Region unjudged;  // if there are several slices

    bool operator==(const Round&) const = default;
  };

  [[nodiscard]] static std::vector<Choice> choices(const PlanRequest& request);
  [[nodiscard]] static PostedOpening plan(Draft& draft, const Choice& choice);
  [[nodiscard]] bool follows(const Tuning& tuning) const {
    return tuning.posted != 0 &&
           (tuning.lean_rounds == 0 || tuning.lean_rounds + 1 == rounds.size());
  }
  [[nodiscard]] WholeEdges whole_edges() const { return {trimming.splitting.round + 1, 0, whole}; }
  Cells schedule(Schedule& schedule) const;
  static void finish(Schedule& /*schedule*/, const kernels::Grid& /*survivors*/) {}
  [[nodiscard]] std::string description() const;
  bool operator==(const PostedOpening&) const = default;

  Region alive;  // until a round has room for all its lists
  std::vector<Round> rounds;
  SplitRound trimming;  // of the last
  Room whole;           // these cells lie at the arena's start
};

}  // namespace corella
