#include "trimmer/rounds/splitting.hpp"

#include <algorithm>
#include <bit>

#include "kernels/shared_memory.hpp"
#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

// Edges that met at a node live and die together, which makes late fine buckets uneven.
constexpr double kNodeClustering = 3;

KernelRow split_row(const PlanRequest& request) {
  const Tuning& tuning = request.tuning;
  return with_rings({.name = "split",
                     .file = "kernels/rounds/split.cl",
                     .shared = kernels::SplitMemory::bytes,
                     .geometry = request.geometry,
                     .threads = tuning.split_threads,
                     .traffic = {.taken = {.bytes = 12, .operations = 100}}},
                    {tuning.split_quads, tuning.packet, request.geometry.fines()}, request);
}

}  // namespace

Room Splitting::fine_room(const Draft& draft, unsigned round) {
  const std::uint64_t buckets = draft.request.geometry.fine_buckets();
  return Room::of(draft.survival.room_after(round - 1, buckets, round > 2 ? kNodeClustering : 1));
}

std::uint64_t Splitting::line_bytes(const Draft& draft, unsigned round) {
  return draft.arena.bytes_for(draft.request.geometry.fines(), fine_room(draft, round).bytes());
}

Splitting Splitting::plan(Draft& draft, unsigned round, const Region& scratch) {
  return plan(draft, round, scratch, split_row(draft.request));
}

Splitting Splitting::plan(Draft& draft, unsigned round, const Region& scratch,
                          const KernelRow& row) {
  // In equal launches, as few as the scratch area allows.
  const std::uint32_t lines = draft.geometry.lines();
  const auto launches = divide_up(lines, scratch.bytes / line_bytes(draft, round));
  const KernelId split = draft.add_kernel(row);
  Splitting splitting{.round = round,
                      .split = split,
                      .fine = {scratch.offset, fine_room(draft, round), draft.add_table()},
                      .fines = row.geometry.fines(),
                      .lines_at_once = static_cast<std::uint32_t>(divide_up(lines, launches))};
  splitting.spread_bits = std::min(splitting.spread_for(draft, split), draft.geometry.line_bits);
  return splitting;
}

Splitting Splitting::done(const Draft& draft, unsigned round, const Buckets& fine) {
  return {.round = round,
          .fine = fine,
          .fines = draft.geometry.fines(),
          .lines_at_once = draft.geometry.lines()};
}

unsigned Splitting::spread_for(const Draft& draft, KernelId kernel) const {
  const Tuning& tuning = draft.request.tuning;
  const double line_edges = draft.survival.mean_after(round - 1) / draft.geometry.lines();
  const double filling = 1.0 * draft.multiprocessors / lines_at_once;
  // Groups of the tuned size, or smaller ones where a launch would not fill the device. Behind the
  // screen most launches find their graph abandoned, and the fewer their groups the sooner.
  const double groups = draft.behind_screen
                            ? filling
                            : std::max(line_edges / (1024.0 * tuning.group_kilo_edges),
                                       tuning.groups_per_multiprocessor * filling);
  const double batches = line_edges / draft.kernels[kernel].constant("BATCH");
  return spread_bits_for(std::min(1.5 * groups, batches / 2));
}

LineLauncher Splitting::splitter_of(Schedule& schedule, const Cells& cells) const {
  return
      [&schedule, cells, this](const kernels::Grid& out, std::uint32_t first, std::uint32_t lines) {
        if (!split) return;
        schedule.add(*split, lines << spread_bits,
                     {.in = cells.grid,
                      .out = out,
                      .first_line = first,
                      .spread_bits = spread_bits,
                      .round = round,
                      .counted = cells.counted ? 1U : 0U},
                     1.0 * lines / schedule.plan.geometry.lines());
      };
}

void Splitting::schedule(Schedule& schedule, const LineLauncher& fill,
                         const LineLauncher& empty) const {
  const std::uint32_t all = schedule.plan.geometry.lines();
  for (std::uint32_t first = 0; first < all; first += lines_at_once) {
    const std::uint32_t lines = std::min(lines_at_once, all - first);
    const kernels::Grid sorted = schedule.grid(fine, fines, first);
    fill(sorted, first, lines);
    empty(sorted, first, lines);
  }
}

}  // namespace corella
