#include "trimmer/openings/wide/wide.hpp"

#include <algorithm>
#include <cmath>

#include "support/format.hpp"
#include "trimmer/rounds/filters.hpp"

namespace corella {
namespace {

constexpr unsigned kMostSievedRounds = 10;
constexpr double kMostLeak = 0.01;  // which the margin of the hashed cells absorbs

// A thread owns a ring for every three cuts. A batch brings each four entries, and a flush takes
// eight.
KernelRow wide_row(const Geometry& geometry, std::uint32_t cuts, KernelRow row) {
  row.geometry = geometry;
  row.threads = 3 * geometry.lines();
  row.constants = {{"WIDE_LINES", cuts * geometry.lines()},
                   {"QUADS", cuts / 3},
                   {"RING_SLOTS", 16},
                   // A batch spills about one entry in a thousand.
                   {"SPILLS", std::min(row.threads, 128U)}};
  row.resident_groups = 1;  // which then has all the registers
  return row;
}

KernelRow wide_seed_row(const Geometry& geometry, std::uint32_t cuts) {
  return wide_row(geometry, cuts,
                  {.name = "wide_seed",
                   .file = "kernels/openings/wide/wide_seed.cl",
                   .traffic = {.taken = {.bytes = 6, .hashes = 1, .operations = 39}}});
}

KernelRow wide_hash_row(const Geometry& geometry, std::uint32_t cuts) {
  return wide_row(geometry, cuts,
                  {.name = "wide_hash",
                   .file = "kernels/openings/wide/wide_hash.cl",
                   .traffic = {.kept = {.bytes = 12, .hashes = 1, .operations = 61}}});
}

// The nodes past the end of the sieve's bitmap share a bit with its first ones. An edge at either
// lives on if the other has one.
double leak_of(const KernelRow& sieve) {
  const double nodes = 1.0 * (1U << sieve.geometry.offset_bits()) / sieve.constant("CUTS");
  const double sharing = 2 * (1 - (32.0 * sieve.constant("FILTER_WORDS") / nodes));
  return std::max(0.0, sharing) * -std::expm1(-1);
}

bool cuts_fit(const Brief& brief, std::uint32_t cuts) {
  const KernelRow largest = wide_hash_row(brief.geometry, cuts);
  return largest.shared_bytes() <= brief.most_shared_bytes() &&
         brief.threads_for(largest.threads) == largest.threads &&
         leak_of(exact_sieve_row(brief, cuts)) < kMostLeak;
}

// Tables of cut lines are too large for the cache, and are read twice: they lie in the order of
// the round that reads them.
kernels::Grid counted_across(kernels::Grid grid, std::uint32_t table, std::uint32_t lines) {
  grid = transposed(recounted(transposed(grid), table, lines));
  grid.loose_counts = 0;
  return grid;
}

// Round 1, which leaves (V node, U node) in cells that are cut both ways.
kernels::Grid seed_and_hash(Schedule& schedule, const WideOpening& wide) {
  const std::uint32_t uncut = schedule.plan.geometry.lines();
  const std::uint32_t lines = wide.cuts * uncut;
  const std::uint32_t groups = std::min(schedule.multiprocessors, lines);
  // Each group hashes a line into the place of the one that it took before.
  const std::uint64_t offset =
      wide.store_offset + (groups * schedule.plan.arena.bytes_for(uncut, wide.seeded.bytes()));
  const auto seeded = schedule.grid({offset, wide.seeded, wide.tables[1]}, uncut);
  const auto sieved = recounted(seeded, wide.tables[0], uncut);
  const std::uint32_t width = uncut * (wide.seeded.entries / wide.hashed.entries);
  const auto hashed =
      counted_across(schedule.grid({wide.store_offset, wide.hashed}, width), wide.tables[1], lines);

  schedule.add(wide.seed, std::min(groups, uncut), {.out = transposed(seeded), .round = 1});
  schedule.add(
      wide.sieve, groups,
      {.in = seeded, .out = sieved, .lines = lines, .crosses = uncut, .merged = 1, .round = 1});
  schedule.add(wide.hash, groups, {.in = sieved, .out = hashed, .round = 1});
  return transposed(hashed);
}

}  // namespace

std::vector<Choice> WideOpening::choices(const Brief& brief) {
  std::vector<Choice> all;
  const unsigned most_rounds = std::min(kMostSievedRounds, brief.rounds.fewest);
  for (const std::uint32_t cuts : {6U, 9U}) {
    if (brief.tuning.wide == 0 || !cuts_fit(brief, cuts)) continue;
    for (unsigned lanes = 1; lanes <= brief.most_lanes(); ++lanes) {
      for (unsigned rounds = 2; rounds <= most_rounds; ++rounds) {
        all.push_back({.lanes = lanes, .sieved_rounds = rounds, .cuts = cuts});
      }
    }
  }
  return all;
}

WideOpening WideOpening::plan(Draft& draft) {
  const Geometry& geometry = draft.geometry;
  const std::uint32_t cuts = draft.choice.cuts;
  const std::uint32_t lines = cuts * geometry.lines();
  const std::uint64_t half_cut_cells = std::uint64_t{lines} * geometry.lines();
  WideOpening wide{.seed = draft.add_kernel(wide_seed_row(geometry, cuts)),
                   .hash = draft.add_kernel(wide_hash_row(geometry, cuts)),
                   .sieve = draft.add_kernel(exact_sieve_row(draft.brief, cuts)),
                   .hashed = Room::of(draft.survival.room_after(1, std::uint64_t{lines} * lines)),
                   .cuts = cuts,
                   .rounds = draft.choice.sieved_rounds,
                   .tables = {draft.add_counts(lines * lines), draft.add_counts(lines * lines)}};
  wide.hashed.entries += wide.hashed.entries % 32;  // so that 16 words are one 64-byte burst
  const Room seeded = Room::of(draft.survival.room_after(0, half_cut_cells));
  const auto multiple =
      std::max<std::uint64_t>(cuts, divide_up(seeded.entries, wide.hashed.entries));
  wide.seeded = {static_cast<std::uint32_t>(multiple) * wide.hashed.entries};
  draft.survival = Survival{geometry.edge_bits, wide.rounds, leak_of(draft.kernels[wide.sieve])};
  wide.merged = Room::of(draft.survival.room_after(wide.rounds, half_cut_cells));

  // Ahead of the seeded lines there is room for each group's first hashed line.
  Arena& arena = draft.arena;
  const std::uint64_t store_lines = lines + std::min(draft.multiprocessors, lines);
  wide.store_offset =
      arena
          .place("store", store_lines * arena.bytes_for(geometry.lines(), wide.seeded.bytes()),
                 Lifetime::of_rounds(1, wide.rounds))
          .offset;
  wide.merged_offset =
      arena
          .place("merged cells", arena.bytes_for(half_cut_cells, wide.merged.bytes()),
                 Lifetime::of_rounds(wide.rounds, wide.rounds))
          .offset;
  return wide;
}

WholeEdges WideOpening::whole_edges() const { return {rounds + 1, merged_offset, merged, cuts}; }

Cells WideOpening::schedule(Schedule& schedule) const {
  const std::uint32_t uncut = schedule.plan.geometry.lines();
  const std::uint32_t lines = cuts * uncut;
  kernels::Grid cells = seed_and_hash(schedule, *this);
  for (unsigned round = 2; round <= rounds; ++round) {
    const bool merges = round == rounds;
    const auto out = counted_across(merges ? schedule.grid({merged_offset, merged}, uncut) : cells,
                                    tables.at(round % 2), lines);
    schedule.add(sieve, std::min(schedule.multiprocessors, lines),
                 {.in = cells,
                  .out = out,
                  .lines = lines,
                  .crosses = lines,
                  .merged = merges ? cuts : 1,
                  .round = round});
    cells = transposed(out);
  }
  return {cells, lines};
}

std::string WideOpening::description() const { return formatted("wide until round {}", rounds); }

}  // namespace corella
