#include "trimmer/openings/wide/wide.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/shared_memory.hpp"
#include "support/format.hpp"

namespace corella {
namespace {

constexpr std::array kSievedRounds{8U, 10U, 12U, 14U, 16U, 20U};
constexpr double kMostBlurred = 0.016;  // which the margin of the hashed cells absorbs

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
                   .shared = kernels::WideRings::bytes,
                   .traffic = {.taken = {.bytes = 6, .hashes = 1, .operations = 39}}});
}

KernelRow wide_hash_row(const Geometry& geometry, std::uint32_t cuts) {
  return wide_row(geometry, cuts,
                  {.name = "wide_hash",
                   .file = "kernels/openings/wide/wide_hash.cl",
                   .shared = kernels::HashMemory::bytes,
                   .traffic = {.kept = {.bytes = 12, .hashes = 1, .operations = 61}}});
}

// The nodes past the end of the sieve's bitmap share a bit with its first ones.
double share_blurred_by(const KernelRow& sieve) {
  const double nodes = 1.0 * (1U << sieve.geometry.offset_bits()) / sieve.constant("CUTS");
  return std::max(0.0, 2 * (1 - (32.0 * sieve.constant("FILTER_WORDS") / nodes)));
}

bool cuts_fit(const PlanRequest& request, std::uint32_t cuts) {
  const KernelRow largest = wide_hash_row(request.geometry, cuts);
  return largest.shared_bytes() <= request.most_shared_bytes() &&
         request.threads_for(largest.threads) == largest.threads &&
         share_blurred_by(wide_sieve_row(request, cuts)) < kMostBlurred;
}

Naming::Start naming_start(const PlanRequest& request, std::uint32_t cuts) {
  const double blurred = share_blurred_by(wide_sieve_row(request, cuts));
  return Naming::start_for(request, cuts,
                           Survival{request.geometry.edge_bits, kSievedRounds.back(), blurred});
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

  schedule.add(wide.seed, std::min(groups, uncut),
               kernels::WideStep{.out = transposed(seeded), .round = 1});
  schedule.add(
      wide.wide_sieve, groups,
      kernels::WideStep{
          .in = seeded, .out = sieved, .lines = lines, .columns = uncut, .merged = 1, .round = 1});
  schedule.add(wide.hash, groups, kernels::WideStep{.in = sieved, .out = hashed, .round = 1});
  return transposed(hashed);
}

// The rooms of round 1 and the cells that it leaves.
void plan_store(Draft& draft, WideOpening& wide) {
  const std::uint32_t uncut = draft.geometry.lines();
  const std::uint64_t lines = std::uint64_t{wide.cuts} * uncut;
  wide.hashed = Room::of(draft.survival.room_after(1, lines * lines));
  wide.hashed.entries += wide.hashed.entries % 32;  // so that 16 words are one 64-byte burst
  const Room seeded = Room::of(draft.survival.room_after(0, lines * uncut));
  const auto multiple =
      std::max<std::uint64_t>(wide.cuts, divide_up(seeded.entries, wide.hashed.entries));
  wide.seeded = {static_cast<std::uint32_t>(multiple) * wide.hashed.entries};

  // Ahead of the seeded lines there is room for each group's first hashed line.
  const std::uint64_t store_lines = lines + std::min<std::uint64_t>(draft.multiprocessors, lines);
  const std::uint64_t line_bytes = draft.arena.bytes_for(uncut, wide.seeded.bytes());
  wide.store_offset =
      draft.arena.place("store", store_lines * line_bytes, Lifetime::of_rounds(1, 1)).offset;
}

Buckets merged_cells(Draft& draft, std::uint64_t cells, unsigned round, unsigned last_round) {
  const Room room = Room::of(draft.survival.room_after(round, cells));
  const std::uint64_t bytes = draft.arena.bytes_for(cells, room.bytes());
  return {draft.arena.place("merged cells", bytes, Lifetime::of_rounds(round, last_round)).offset,
          room};
}

}  // namespace

std::vector<WideOpening::Choice> WideOpening::choices(const PlanRequest& request) {
  std::vector<Choice> all;
  for (const std::uint32_t cuts : {6U, 9U}) {
    if (request.tuning.wide == 0 || !cuts_fit(request, cuts)) continue;
    const unsigned merged_after = naming_start(request, cuts).round + 2;
    for (unsigned workspaces = 1; workspaces <= request.most_workspaces(); ++workspaces) {
      for (const unsigned rounds : kSievedRounds) {
        if (rounds < merged_after || rounds > request.rounds.count) continue;
        all.push_back({.workspaces = workspaces, .rounds = rounds, .cuts = cuts});
      }
    }
  }
  return all;
}

WideOpening WideOpening::plan(Draft& draft, const Choice& choice) {
  const Geometry& geometry = draft.geometry;
  const std::uint32_t cuts = choice.cuts;
  const std::uint32_t lines = cuts * geometry.lines();
  const KernelRow sieve = wide_sieve_row(draft.request, cuts);
  WideOpening wide{.seed = draft.add_kernel(wide_seed_row(geometry, cuts)),
                   .hash = draft.add_kernel(wide_hash_row(geometry, cuts)),
                   .wide_sieve = draft.add_kernel(sieve),
                   .cuts = cuts,
                   .rounds = choice.rounds,
                   .tables = {draft.add_counts(lines * lines), draft.add_counts(lines * lines)}};
  plan_store(draft, wide);

  const Naming::Start start = naming_start(draft.request, cuts);
  const unsigned named = start.round + 1;
  draft.survival = Survival{geometry.edge_bits, named, share_blurred_by(sieve)};
  draft.arena.inherit("hashed cells", wide.store_offset,
                      lines * draft.arena.bytes_for(geometry.lines(), wide.seeded.bytes()),
                      Lifetime::of_rounds(2, named));
  wide.naming = Naming::plan(draft, sieve, start);
  wide.named_sieve = draft.add_kernel(named_sieve_row(draft.request));
  wide.half_merged = merged_cells(draft, std::uint64_t{cuts} * geometry.cells(), named, named + 1);
  wide.merged = merged_cells(draft, geometry.cells(), named + 1, wide.rounds);
  return wide;
}

WholeEdges WideOpening::whole_edges() const { return {rounds + 1, merged.offset, merged.room}; }

Cells WideOpening::schedule(Schedule& schedule) const {
  const std::uint32_t uncut = schedule.plan.geometry.lines();
  const unsigned named = naming.last_round();
  kernels::WideStep step{
      .in = seed_and_hash(schedule, *this), .lines = cuts * uncut, .columns = cuts * uncut};
  for (step.round = 2; step.round <= rounds; ++step.round) {
    const bool merges = step.round == named || step.round == named + 1;
    step.merged = merges ? cuts : 1;
    step.out = merges ? schedule.grid(step.round == named ? half_merged : merged, uncut) : step.in;
    step.out = counted_across(step.out, tables.at(step.round % 2), step.lines);
    step.names_offset = naming.tables_of(step.round);
    const KernelId sieve = step.round > named ? named_sieve : wide_sieve;
    const bool renames = step.round == naming.first_round || step.round == named;
    schedule.add(renames ? naming.rename : sieve, std::min(schedule.multiprocessors, step.lines),
                 step);
    step.in = transposed(step.out);
    step.columns = std::exchange(step.lines, step.columns / step.merged);
  }
  return {step.in};
}

std::string WideOpening::description() const {
  return formatted("wide, names from round {}, sieves until round {}", naming.first_round, rounds);
}

}  // namespace corella
