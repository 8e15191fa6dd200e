#include "trimmer/openings/posted/posted.hpp"

#include "support/format.hpp"

namespace corella {
namespace {

// By then most words of the labels are empty, and each costs a hash all the same.
constexpr unsigned kMostPostedRounds = 5;
constexpr unsigned kMostRoundsForLanes = 2;  // a second lane gains less than a third round loses

}  // namespace

std::vector<Choice> PostedOpening::choices(const Brief& brief) {
  if (brief.tuning.posted == 0 || !TileShape::within(brief)) return {};
  std::vector<Choice> all;
  for (const Choice& choice : SlicedOpening::choices(brief)) {
    if (choice.lean_rounds == 0 || choice.lean_rounds > kMostPostedRounds) continue;
    const unsigned most_lanes = choice.lean_rounds <= kMostRoundsForLanes ? brief.most_lanes() : 1;
    for (unsigned lanes = 1; lanes <= most_lanes; ++lanes) {
      all.push_back({lanes, choice.lean_rounds, choice.scratch_lines});
    }
  }
  return all;
}

PostedOpening PostedOpening::plan(Draft& draft) {
  const unsigned posted_rounds = draft.choice.lean_rounds;
  const TileShape tile = TileShape::within(draft.brief).value_or(TileShape{});
  draft.survival = Survival{draft.geometry.edge_bits, posted_rounds, tile.leak};
  PostedOpening opening{.last_round = SlicedOpening::plan_from(draft, posted_rounds + 1)};
  opening.rounds = PostedRound::plan_all(draft, tile, opening.last_round.live_edges);
  return opening;
}

Cells PostedOpening::schedule(Schedule& schedule) const {
  for (const PostedRound& round : rounds) round.schedule(schedule);
  return last_round.schedule(schedule);
}

std::string PostedOpening::description() const {
  std::string slices;
  for (const PostedRound& round : rounds) slices += formatted("{}+", round.slices);
  return formatted("posted rounds {}, slices {}{}", rounds.size(), slices,
                   last_round.slices_text());
}

}  // namespace corella
