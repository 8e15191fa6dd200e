#include "trimmer/openings/seeded/seeded.hpp"

#include <algorithm>

#include "kernels/shared_memory.hpp"
#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

KernelRow seed_row(const PlanRequest& request) {
  const Tuning& tuning = request.tuning;
  return with_rings(
      {.name = "seed",
       .file = "kernels/openings/seeded/seed.cl",
       .shared = kernels::Rings::bytes,
       .geometry = request.geometry,
       .threads = tuning.seed_threads,
       .traffic = {.taken = {.bytes = 6, .hashes = 1, .operations = 47}}},
      {tuning.seed_quads, std::min(tuning.packet, tuning.seed_packet), request.geometry.lines()},
      request);
}

unsigned seed_spread_of(const Draft& draft, const KernelRow& seed) {
  const Tuning& tuning = draft.request.tuning;
  const double edges = draft.survival.mean_after(0);
  const double groups = std::max(edges / (1024.0 * tuning.seed_group_kilo_edges),
                                 1.0 * tuning.groups_per_multiprocessor * draft.multiprocessors);
  return spread_bits_for(std::min(groups, edges / seed.constant("BATCH")) / draft.geometry.lines());
}

}  // namespace

std::vector<SeededOpening::Choice> SeededOpening::choices(const PlanRequest& request) {
  std::vector<Choice> all;
  const std::uint32_t most_lines = std::min(request.tuning.scratch_lines, request.geometry.lines());
  for (std::uint32_t lines = most_lines; lines > 0; lines /= 2) {
    // Two seeds do not share a multiprocessor, so a second workspace must be asked for.
    for (unsigned workspaces = 1; workspaces <= std::max(1U, request.tuning.workspaces);
         ++workspaces)
      all.push_back({workspaces, lines});
  }
  return all;
}

SeededOpening SeededOpening::plan(Draft& draft, const Choice& choice) {
  Arena& arena = draft.arena;
  const std::uint32_t lines = draft.geometry.lines();
  const Lifetime lifetime = Lifetime::of_rounds(1, 1);
  const Room room = draft.cell_room_after(0);
  const Region store = arena.place("store", lines * arena.bytes_for(lines, room.bytes()), lifetime);
  const Region scratch =
      arena.place("fine buckets", choice.scratch_lines * Splitting::line_bytes(draft, 1), lifetime);
  const KernelId seed = draft.add_kernel(seed_row(draft.request));
  return {.seed = seed,
          .seed_spread = seed_spread_of(draft, draft.kernels[seed]),
          .seeded = {store.offset, room, draft.add_table()},
          .trimming = SplitRound::plan(draft, Splitting::plan(draft, 1, scratch),
                                       SplitRound::Output::whole_survivors),
          // What a line's trim writes must not reach the seeded lines after it.
          .whole = std::min(room, draft.cell_room_after(1))};
}

Cells SeededOpening::schedule(Schedule& schedule) const {
  const std::uint32_t lines = schedule.plan.geometry.lines();
  kernels::Grid cells = schedule.grid(seeded, lines);
  std::swap(cells.count_line_stride, cells.count_column_stride);  // into the writer's order
  schedule.add(seed, lines << seed_spread,
               {.out = transposed(cells), .spread_bits = seed_spread, .round = 1});
  return {transposed(trimming.schedule(schedule, trimming.splitting.splitter_of(schedule, {cells}),
                                       schedule.grid({seeded.offset, whole}, lines)))};
}

}  // namespace corella
