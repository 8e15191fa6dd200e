#include "trimmer/rounds/peeling.hpp"

#include <algorithm>

namespace corella {
namespace {

// Before this, paths fork too often for peeling to gain.
constexpr unsigned kFewestRoundsBeforePeeling = 48;
constexpr unsigned kMostRoundsForOnePeel = 48;
constexpr std::uint32_t kMostPeeledEdges = 1U << 24;  // what peel.cl has bits to number
constexpr std::uint64_t kTableBytesPerEdge = 48;      // as tables_at in peel.cl lays it out

}  // namespace

std::optional<Peeling> Peeling::plan(Draft& draft, unsigned earliest_round) {
  const unsigned kilo_edges = draft.request.tuning.peel_kilo_edges;
  const unsigned rounds =
      std::max(kFewestRoundsBeforePeeling, draft.survival.rounds_to_leave(1024.0 * kilo_edges));
  const std::uint32_t edges = draft.most_edges_after(rounds);
  if (kilo_edges == 0 || draft.rounds.is_fixed || rounds < earliest_round ||
      rounds >= draft.rounds.count || edges >= kMostPeeledEdges ||
      kTableBytesPerEdge * edges > draft.arena.largest_gap(Lifetime::from_round(rounds + 1))) {
    return std::nullopt;
  }
  return after(draft, rounds, edges);
}

Peeling Peeling::after(Draft& draft, unsigned rounds, std::uint32_t edges) {
  const auto kernel = [&](std::string_view name, const Traffic& traffic) {
    return draft.add_kernel({.name = name,
                             .file = "kernels/rounds/peel.cl",
                             .geometry = draft.request.geometry,
                             .threads = draft.request.plain_threads(),
                             .traffic = traffic,
                             .stage = "peel"});
  };
  return {.after_rounds = rounds,
          .edges = edges,
          .tables = draft.arena.place("peeling tables", kTableBytesPerEdge * edges,
                                      Lifetime::from_round(rounds + 1)),
          .clear = kernel("peel_clear", {.scanned = {.bytes = 40}}),
          // A sector in and out for each end to link it, and again to remove it.
          .link = kernel("peel_link", {.taken = {.bytes = 14 + (8 * 32)}}),
          .peel = kernel("peel", {.scanned = {.bytes = 8}}),
          .gather = kernel("peel_gather", {.scanned = {.bytes = 8}})};
}

void Peeling::schedule(Schedule& schedule, const Cells& cells,
                       const kernels::Grid& survivors) const {
  const kernels::Grid grid{.offset = tables.offset, .capacity = edges};
  const unsigned round = after_rounds + 1;
  schedule.add_threads(clear, edges, {.out = grid, .round = round});
  schedule.add_threads(link, schedule.plan.geometry.cells(),
                       {.in = cells.grid, .out = grid, .round = round});
  // A launch gets as far as the next fork, and paths fork more rarely as the rounds go on.
  for (unsigned done = round; done <= schedule.goal.rounds;
       done += std::min((done + 2) / 3, kMostRoundsForOnePeel)) {
    schedule.add_threads(peel, edges, {.in = grid, .round = round});
  }
  schedule.add_threads(gather, edges, {.in = grid, .out = survivors, .round = round});
}

}  // namespace corella
