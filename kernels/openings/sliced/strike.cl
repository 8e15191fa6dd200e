// strike: clears dead edges from the live-edge bitmap.
// Work:  2^spread_bits groups share a cell. Groups run in order of far line, so that the 2 MiB of
//        the bitmap they touch at any time stay in even a small cache.
// In:    cells of edge indices, from trim with EMIT_DEAD.
// Costs: 4 B read and one cached atomic for each dead edge; the bitmap read and written once.

#include "kernels/common/buckets.cl"

KERNEL void strike(STEP_PARAMETERS(GridStep)) {
  const Arena arena = STEP_ARENA;
  const u32 number = group_index() >> step.spread_bits;
  const u32 line = number / step.lines;
  GLOBAL u32* const alive = alive_in(arena, step.alive_offset, line);
  const Source cell = open_bucket(arena, step.in, line, step.first_line + number % step.lines);
  const u32 first = low_bits(group_index(), step.spread_bits) * THREADS + thread_index();
  for (u32 index = first; index < cell.size; index += THREADS << step.spread_bits) {
    const u32 edge = cell.bucket.words[slot_of(cell, index)];
    global_and(alive + offset_of(edge) / 32, ~(1u << edge % 32));
  }
}

// revive: sets every bit of the live-edge bitmap.
// Work:  one thread for each word.
// Costs: the bitmap written once.
KERNEL void revive(STEP_PARAMETERS(GridStep)) {
  const Arena arena = STEP_ARENA;
  const u32 edge = 32 * global_index();
  alive_in(arena, step.alive_offset, line_of(edge))[offset_of(edge) / 32] = ~0u;
}
