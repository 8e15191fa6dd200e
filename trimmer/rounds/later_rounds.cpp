#include "trimmer/rounds/later_rounds.hpp"

#include <algorithm>
#include <bit>

#include "kernels/shared_memory.hpp"
#include "support/format.hpp"
#include "trimmer/planning/filter.hpp"

namespace corella {
namespace {

KernelRow tail_row(const Draft& draft) {
  const PlanRequest& request = draft.request;
  // A quarter of a bit for each node of one of the graph's lines.
  const std::uint32_t ample_bytes = std::max(128U, (1U << draft.geometry.offset_bits()) / 32);
  return with_filter({.name = "tail",
                      .file = "kernels/rounds/tail.cl",
                      .shared = kernels::TailMemory::bytes,
                      .geometry = request.geometry,
                      .threads = request.tuning.tail_threads,
                      .traffic = {.taken = {.bytes = 6, .operations = 150}, .kept = {.bytes = 6}}},
                     std::min(ample_bytes, 1024 * request.tuning.tail_filter_kib), request);
}

KernelRow gather_row(const PlanRequest& request) {
  return {.name = "gather",
          .file = "kernels/rounds/gather.cl",
          .geometry = request.geometry,
          .threads = request.plain_threads(),
          .traffic = {.taken = {.bytes = 14}}};
}

// By then there is little left to save.
constexpr unsigned kLastRoundToScreen = 21;

// The first round whose edges are few enough for the tail's Bloom filters, one for each line.
unsigned first_round_for(const KernelRow& tail, const Draft& draft) {
  // Below four bits, a Bloom filter keeps more dead edges than the plan has room for.
  const unsigned bits_per_edge = std::max(4U, draft.request.tuning.tail_bits_per_edge);
  const double edges =
      32.0 * tail.constant("FILTER_WORDS") * draft.geometry.lines() / bits_per_edge;
  return draft.survival.rounds_to_leave(edges) + 1;
}

Splitting splitting_in_the_gap(Draft& draft, unsigned round) {
  const Lifetime lifetime{{round, Moment::middle}, {round, Moment::end}};
  const std::uint64_t bytes =
      std::max(draft.arena.largest_gap(lifetime), Splitting::line_bytes(draft, round));
  return Splitting::plan(draft, round, draft.arena.place("fine buckets", bytes, lifetime));
}

// A team loads four entries a thread at a time; there are never more teams than cells.
unsigned team_bits_in(const Schedule& schedule, const KernelRow& tail, unsigned round) {
  const auto thread_bits = static_cast<unsigned>(std::countr_zero(tail.threads));
  const unsigned narrowest = thread_bits - std::min(thread_bits, tail.geometry.line_bits);
  return std::clamp(std::max(schedule.cell_size_bits(round), 3U) - 3, narrowest, 5U);
}

}  // namespace

LaterRounds LaterRounds::plan(Draft& draft, const WholeEdges& whole, bool screened) {
  const auto& [geometry, rounds, limits, tuning] = draft.request;
  LaterRounds later{.first_round = whole.round,
                    .tail = draft.add_kernel(tail_row(draft)),
                    .gather = draft.add_kernel(gather_row(draft.request)),
                    .tables = {draft.add_table(), draft.add_table()}};
  const unsigned first_tail = later.first_tail_round =
      std::max(whole.round + 1, first_round_for(draft.kernels[later.tail], draft));

  Arena& arena = draft.arena;
  arena.inherit("whole edges", whole.offset, arena.bytes_for(geometry.cells(), whole.room.bytes()),
                Lifetime::of_rounds(whole.round, first_tail));
  for (unsigned round = whole.round; round < first_tail; ++round) {
    std::optional<Splitting> done;
    if (round == whole.round && whole.split) done = Splitting::done(draft, round, *whole.split);
    if (screened && !later.screen && round <= kLastRoundToScreen && round >= tuning.screen_round) {
      later.screen = Screen::plan(draft, round, done);
      draft.behind_screen = later.screen.has_value();
    }
    later.split_rounds.push_back(SplitRound::plan(
        draft, done ? *done : splitting_in_the_gap(draft, round), SplitRound::Output::survivors));
  }
  draft.last_exact_round = first_tail - 1;

  later.tail_room = draft.room_after_filter(first_tail);
  for (unsigned turn = 0; turn < 2; ++turn) {
    later.areas.at(turn) =
        arena
            .place("tail cells", arena.bytes_for(geometry.cells(), later.tail_room.bytes()),
                   Lifetime::from_round(first_tail + turn))
            .offset;
  }
  later.peeling = Peeling::plan(draft, first_tail);
  return later;
}

void LaterRounds::schedule(Schedule& schedule, Cells cells, const kernels::Grid& survivors) const {
  const Geometry& geometry = schedule.plan.geometry;
  const std::uint32_t lines = geometry.lines();
  const unsigned last = last_round_for(schedule.goal);
  unsigned tail_rounds = 0;
  for (unsigned round = first_round; round <= last; ++round) {
    const kernels::Grid& in = cells.grid;
    const std::uint32_t table = tables.at(round % 2);
    kernels::Grid out{};
    if (round - first_round < split_rounds.size()) {
      if (screen && screen->round == round) screen->schedule(schedule, cells);
      const SplitRound& exact = split_rounds[round - first_round];
      out = exact.schedule(schedule, exact.splitting.splitter_of(schedule, cells), in);
    } else {
      const Room room = std::min(tail_room, schedule.plan.room_after_filter(round));
      out = schedule.grid({areas.at(tail_rounds++ % 2), room, table}, lines);
      const unsigned team_bits = team_bits_in(schedule, schedule.plan.kernels[tail], round);
      schedule.add(tail, lines, {.in = in, .out = out, .spread_bits = team_bits, .round = round});
    }
    cells = {transposed(out)};
  }
  if (peeling && last < schedule.goal.rounds) return peeling->schedule(schedule, cells, survivors);
  schedule.add_threads(gather, geometry.cells(),
                       {.in = cells.grid, .out = survivors, .round = last + 1});
}

std::string LaterRounds::description() const {
  return (screen ? formatted(", screen in round {}", screen->round) : "") +
         formatted(", tail from round {}", first_tail_round) +
         (peeling ? formatted(", peeling after round {}", peeling->after_rounds) : "");
}

}  // namespace corella
