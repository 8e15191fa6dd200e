#include "trimmer/rounds/splitting.hpp"

#include <algorithm>
#include <bit>

#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

// Edges that met at a node live and die together, which makes late fine buckets uneven.
constexpr double kNodeClustering = 3;

KernelRow split_row(const Brief& brief) {
  const Tuning& tuning = brief.tuning;
  return with_rings({.name = "split",
                     .file = "kernels/rounds/split.cl",
                     .geometry = brief.geometry,
                     .threads = tuning.split_threads,
                     .traffic = {.taken = {.bytes = 12, .operations = 100}}},
                    {tuning.split_quads, tuning.packet, brief.geometry.fines()}, brief);
}

}  // namespace

Room Splitting::fine_room(const Draft& draft, unsigned round) {
  const std::uint64_t buckets = draft.brief.geometry.fine_buckets();
  return Room::of(draft.survival.room_after(round - 1, buckets, round > 2 ? kNodeClustering : 1));
}

std::uint64_t Splitting::line_bytes(const Draft& draft, unsigned round) {
  return draft.arena.bytes_for(draft.brief.geometry.fines(), fine_room(draft, round).bytes());
}

Splitting Splitting::plan(Draft& draft, unsigned round, const Region& scratch) {
  // In equal launches, as few as the scratch area allows.
  const std::uint32_t lines = draft.geometry.lines();
  const auto launches = divide_up(lines, scratch.bytes / line_bytes(draft, round));
  const KernelId split = draft.add_kernel(split_row(draft.brief));
  Splitting splitting{.round = round,
                      .split = split,
                      .fine = {scratch.offset, fine_room(draft, round), draft.add_table()},
                      .lines_at_once = static_cast<std::uint32_t>(divide_up(lines, launches))};
  splitting.spread_bits = std::min(splitting.spread_for(draft, split), draft.geometry.line_bits);
  return splitting;
}

Splitting Splitting::done(const Draft& draft, unsigned round, const Buckets& fine) {
  return {.round = round, .fine = fine, .lines_at_once = draft.geometry.lines()};
}

unsigned Splitting::spread_for(const Draft& draft, KernelId kernel) const {
  const Tuning& tuning = draft.brief.tuning;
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

void Splitting::schedule(Schedule& schedule, const Cells& cells, std::uint32_t first_line,
                         std::uint32_t lines, const Reader& reader) const {
  if (!split) return reader(schedule.grid(fine, schedule.plan.geometry.fines()), first_line, lines);
  const Geometry& geometry = schedule.plan.kernels[*split].geometry;
  const std::uint32_t end = first_line + lines;
  for (std::uint32_t first = first_line; first < end; first += lines_at_once) {
    const std::uint32_t count = std::min(lines_at_once, end - first);
    const auto sorted = schedule.grid(fine, geometry.fines(), first);
    schedule.add(*split, count << spread_bits,
                 {.in = cells.grid,
                  .out = sorted,
                  .first_line = first,
                  .lines = count,
                  .spread_bits = spread_bits,
                  .round = round,
                  .counted = cells.counted ? 1U : 0U},
                 1.0 * count / geometry.lines());
    reader(sorted, first, count);
  }
}

}  // namespace corella
