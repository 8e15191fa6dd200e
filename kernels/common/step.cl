// What every trimming kernel is given: the graph, the arena, and the tally.

#include "kernels/common/arguments.h"
#include "kernels/common/prelude.cl"
#include "kernels/common/siphash.cl"

// The host launches them all alike. Only the type of `step` differs.
#define STEP_PARAMETERS(Step)                                                                 \
  GLOBAL u8 *part0, GLOBAL u8 *part1, GLOBAL u8 *part2, GLOBAL u8 *part3, GLOBAL u32 *counts, \
      GLOBAL uint2 *survivors, GLOBAL volatile u32 *abandoned_ticket, const u32 ticket,       \
      const Keys keys, const struct Step step
#define STEP_ARENA {part0, part1, part2, part3, counts}

// A node or an edge index divides into   line | offset   bits.
#define OFFSET_BITS (EDGE_BITS - LINE_BITS)

// The arena is dealt out over ARENA_PARTS allocations, for drivers that limit the size of one.
typedef struct {
  GLOBAL u8 *part0, *part1, *part2, *part3;
  GLOBAL u32* counts;
} Arena;

DEVICE u32 line_of(u32 end) { return end >> OFFSET_BITS; }
DEVICE u32 offset_of(u32 end) { return low_bits(end, OFFSET_BITS); }
DEVICE u32 side_of(u32 round) { return (round - 1) & 1; }

DEVICE void count_dropped(const Arena arena, u32 edges) {
  if (edges > 0) global_add(arena.counts + kTallyDropped, edges);
}

DEVICE void count_entering(const Arena arena, u32 round, u32 edges) {
  if (edges > 0) global_add(arena.counts + min(kTallyEntering + round, kTallyWords - 1u), edges);
}

// A region's blocks are of equal size, and take turns in the parts from `offset` on in each.
DEVICE GLOBAL u32* block_at(const Arena arena, u64 offset, u32 number, u32 bytes) {
  const u32 part = number % ARENA_PARTS;
  GLOBAL u8* const base =
      part < 2 ? (part == 0 ? arena.part0 : arena.part1) : (part == 2 ? arena.part2 : arena.part3);
  return (GLOBAL u32*)(base + offset + (u64)(number / ARENA_PARTS) * bytes);
}

// One bit for each edge whose index is in `line`, set while the edge lives.
DEVICE GLOBAL u32* alive_in(const Arena arena, u64 alive_offset, u32 line) {
  return block_at(arena, alive_offset, line, (1u << OFFSET_BITS) / 8);
}
