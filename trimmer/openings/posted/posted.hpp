#pragma once

#include <string>
#include <vector>

#include "trimmer/openings/posted/posted_round.hpp"
#include "trimmer/openings/sliced/sliced.hpp"

namespace corella {

// The opening for a card whose memory cannot hold the whole graph. Its lean rounds are posted: they
// hash an edge twice, however many slices there are. Its last round is a seeded one, which makes
// whole edges as it judges.
struct PostedOpening {
  static constexpr Family kFamily = Family::cuckatoo;

  [[nodiscard]] static std::vector<Choice> choices(const Brief& brief);
  [[nodiscard]] static PostedOpening plan(Draft& draft);

  [[nodiscard]] WholeEdges whole_edges() const { return last_round.whole_edges(); }
  Cells schedule(Schedule& schedule) const;
  static void finish(Schedule& /*schedule*/, const kernels::Grid& /*survivors*/) {}
  [[nodiscard]] std::string description() const;
  bool operator==(const PostedOpening&) const = default;

  std::vector<PostedRound> rounds;
  SlicedOpening last_round;
};

}  // namespace corella
