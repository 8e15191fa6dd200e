#include "trimmer/openings/sliced/sliced.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "support/text.hpp"
#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

constexpr unsigned kMostLeanRounds = 12;
constexpr double kBitmapBytes = 1.0 / 8;

KernelRow seed_row(const Brief& brief, bool alive_only, bool sliced) {
  const Tuning& tuning = brief.tuning;
  return with_rings(
      {.name = "seed",
       .file = "kernels/openings/sliced/seed.cl",
       .geometry = brief.geometry,
       .threads = tuning.seed_threads,
       .constants = {{"ALIVE_ONLY", alive_only}, {"SLICED", sliced}},
       .traffic = {.swept = {.bytes = alive_only ? kBitmapBytes : 0},
                   .scanned = {.hashes = 1, .operations = alive_only ? 65.0 : 22.0},
                   .taken = {.bytes = 6, .operations = 25}}},
      {tuning.seed_quads, std::min(tuning.packet, tuning.seed_packet), brief.geometry.lines()},
      brief);
}

KernelRow strike_row(const Brief& brief) {
  return {.name = "strike",
          .file = "kernels/openings/sliced/strike.cl",
          .geometry = brief.geometry,
          .threads = brief.plain_threads(),
          .traffic = {.swept = {.bytes = 2 * kBitmapBytes},
                      .taken = {.bytes = 4, .operations = 200},
                      .kept = {.bytes = -4, .operations = -200}}};
}

KernelRow revive_row(const Brief& brief) {
  return {.name = "revive",
          .file = "kernels/openings/sliced/strike.cl",
          .geometry = brief.geometry,
          .threads = brief.plain_threads(),
          .traffic = {.swept = {.bytes = kBitmapBytes}}};
}

Room cell_room(const Groundwork& plan, unsigned round) {
  return Room::of(plan.survival.room_after(round - 1, plan.geometry.cells()));
}

std::uint64_t cell_line_bytes(const Groundwork& plan, Room room) {
  return plan.arena.bytes_for(plan.geometry.lines(), room.bytes());
}

// Each slice that is done leaves lines of `kept` behind, at the front of the store.
SeededRound seeded_round(Draft& draft, unsigned round, Room kept, const Region& store,
                         const Region& scratch) {
  const auto& [geometry, rounds, limits, tuning] = draft.brief;
  const auto output =
      kept.entries > 0 ? SplitRound::Output::whole_survivors : SplitRound::Output::dead_indices;
  SeededRound planned{
      .seeded = {store.offset, cell_room(draft, round), draft.add_table()},
      .trimming = SplitRound::plan(draft, Splitting::plan(draft, round, scratch), output)};
  for (std::uint32_t done = 0; done < geometry.lines(); done += planned.slices.back()) {
    const std::uint64_t fitting = (store.bytes - (done * cell_line_bytes(draft, kept))) /
                                  cell_line_bytes(draft, planned.seeded.room);
    planned.slices.push_back(
        static_cast<std::uint32_t>(std::min<std::uint64_t>(fitting, geometry.lines() - done)));
  }
  planned.seed = draft.add_kernel(seed_row(draft.brief, round > 1, planned.slices.size() > 1));

  const double groups =
      std::max(draft.survival.mean_after(round - 1) / (1024.0 * tuning.seed_group_kilo_edges),
               1.0 * tuning.groups_per_multiprocessor * limits.multiprocessors);
  // Each thread needs a whole word of the live-edge bitmap.
  const double most_groups = 1.0 * geometry.bitmap_words() / draft.kernels[planned.seed].threads;
  planned.seed_spread = spread_bits_for(std::min(groups, most_groups) / geometry.lines());
  return planned;
}

// Seeds the lines of one slice from `offset` on, and returns them as split reads them.
kernels::Grid seed_slice(Schedule& schedule, const SeededRound& round, std::uint64_t offset,
                         kernels::GridStep slice) {
  const std::uint32_t lines = schedule.plan.geometry.lines();
  auto seeded = schedule.grid(round.seeded, lines, slice.first_line);
  seeded.offset += offset;
  std::swap(seeded.count_line_stride, seeded.count_cross_stride);  // into the writer's order
  slice.out = transposed(seeded);
  slice.spread_bits = round.seed_spread;
  schedule.add(round.seed, lines << round.seed_spread, slice, 1.0 * slice.lines / lines);
  return seeded;
}

}  // namespace

std::vector<Choice> SlicedOpening::choices(const Brief& brief) {
  std::vector<Choice> all;
  const std::uint32_t most_lines = std::min(brief.tuning.scratch_lines, brief.geometry.lines());
  for (unsigned lean = 0; lean <= std::min(kMostLeanRounds, brief.rounds.fewest - 1); ++lean) {
    for (std::uint32_t lines = most_lines; lines > 0; lines /= 2) {
      // A second lane gains less than any lean round loses.
      const unsigned most_lanes = lean == 0 ? std::max(1U, brief.tuning.lanes) : 1;
      for (unsigned lanes = 1; lanes <= most_lanes; ++lanes) all.push_back({lanes, lean, lines});
    }
  }
  return all;
}

SlicedOpening SlicedOpening::plan_from(Draft& draft, unsigned first_round) {
  Arena& arena = draft.arena;
  const std::uint32_t lines = draft.geometry.lines();
  const unsigned last_round = draft.choice.lean_rounds + 1;
  // What a line's trim writes must not reach the seeded lines after it.
  SlicedOpening opening{
      .whole = std::min(cell_room(draft, last_round), cell_room(draft, last_round + 1))};

  // The store holds at least every whole edge, with a seeded line in place of the last.
  std::uint64_t least_store = ((lines - 1) * cell_line_bytes(draft, opening.whole)) +
                              cell_line_bytes(draft, cell_room(draft, last_round));
  std::uint64_t scratch_bytes =
      draft.choice.scratch_lines * Splitting::line_bytes(draft, first_round);
  for (unsigned round = first_round; round <= last_round; ++round) {
    least_store = std::max(least_store, cell_line_bytes(draft, cell_room(draft, round)));
    scratch_bytes = std::max(scratch_bytes, Splitting::line_bytes(draft, round));
  }
  const std::uint64_t bitmap_bytes =
      last_round > 1 ? arena.bytes_for(lines, 4 * draft.geometry.bitmap_words() / lines) : 0;
  const std::uint64_t others =
      round_up(scratch_bytes, Arena::kAlignment) + round_up(bitmap_bytes, Arena::kAlignment);
  const std::uint64_t unsliced = lines * cell_line_bytes(draft, cell_room(draft, first_round));
  // A second lane gains less than any slicing loses.
  const std::uint64_t available =
      draft.choice.lanes > 1 ? unsliced : arena.capacity() - std::min(others, arena.capacity());

  const auto lifetime = Lifetime::of_rounds(first_round, last_round);
  const Region store =
      arena.place("store", std::max(least_store, std::min(unsliced, available)), lifetime);
  const Region scratch = arena.place("fine buckets", scratch_bytes, lifetime);
  if (last_round > 1) {
    opening.live_edges =
        arena.place("live edges", bitmap_bytes, {{first_round - 1, Moment::end}, lifetime.last});
  }
  for (unsigned round = first_round; round <= last_round; ++round) {
    const Room kept = round == last_round ? opening.whole : Room{};
    opening.rounds.push_back(seeded_round(draft, round, kept, store, scratch));
  }
  if (first_round < last_round) {
    opening.revive = draft.add_kernel(revive_row(draft.brief));
    opening.strike = draft.add_kernel(strike_row(draft.brief));
  }
  return opening;
}

WholeEdges SlicedOpening::whole_edges() const {
  return {rounds.back().trimming.splitting.round + 1, rounds.back().seeded.offset, whole};
}

Cells SlicedOpening::schedule(Schedule& schedule) const {
  const Geometry& geometry = schedule.plan.geometry;
  const std::uint32_t lines = geometry.lines();
  if (rounds.size() > 1) {
    schedule.add_threads(revive, geometry.bitmap_words(),
                         {.alive_offset = live_edges.offset, .round = 1});
  }
  auto whole_cells = schedule.grid({rounds.back().seeded.offset, whole}, lines);
  for (const SeededRound& round : rounds) {
    kernels::GridStep slice{.alive_offset = live_edges.offset,
                            .round = round.trimming.splitting.round};
    for (const std::uint32_t count : round.slices) {
      const std::uint32_t first = slice.first_line += std::exchange(slice.lines, count);
      if (&round == &rounds.back()) {
        const auto seeded =
            seed_slice(schedule, round, first * cell_line_bytes(schedule.plan, whole), slice);
        whole_cells = round.trimming.schedule(schedule, {seeded}, whole_cells, first, count);
        continue;
      }
      const auto seeded = seed_slice(schedule, round, 0, slice);
      kernels::GridStep dead = slice;
      dead.in = transposed(round.trimming.schedule(schedule, {seeded}, seeded, first, count));
      dead.spread_bits = std::max(schedule.cell_size_bits(slice.round), 13U) - 13;
      schedule.add(strike, (lines * count) << dead.spread_bits, dead, 1.0 * count / lines);
    }
  }
  return {transposed(whole_cells)};
}

std::string SlicedOpening::slices_text() const {
  std::vector<std::uint64_t> counts;
  std::ranges::transform(rounds, std::back_inserter(counts),
                         [](const SeededRound& round) { return round.slices.size(); });
  return join(counts, "+");
}

std::string SlicedOpening::description() const {
  return formatted("lean rounds {}, slices {}", rounds.size() - 1, slices_text());
}

}  // namespace corella
