// What every trimming kernel is given: the graph, the arena, and the tally.

#include "kernels/common/prelude.cl"
#include "kernels/common/siphash.cl"
#include "kernels/common/arguments.h"

// The arena is dealt out over ARENA_PARTS allocations, for drivers that limit the size of one.
#define PARTS_1(Type) Type part0
#define PARTS_2(Type) PARTS_1(Type), Type part1
#define PARTS_4(Type) PARTS_2(Type), Type part2, Type part3
#define PARTS_8(Type) PARTS_4(Type), Type part4, Type part5, Type part6, Type part7
#define PARTS_16(Type)                                                                       \
  PARTS_8(Type), Type part8, Type part9, Type part10, Type part11, Type part12, Type part13, \
      Type part14, Type part15
#if ARENA_PARTS == 1
#define PARTS PARTS_1
#elif ARENA_PARTS == 2
#define PARTS PARTS_2
#elif ARENA_PARTS == 4
#define PARTS PARTS_4
#elif ARENA_PARTS == 8
#define PARTS PARTS_8
#else
#define PARTS PARTS_16
#endif

// The host launches them all alike. Only the type of `step` differs.
#define STEP_PARAMETERS(Step)                                                     \
  GLOBAL u32 *counts, GLOBAL uint2 *survivors, GLOBAL volatile u32 *abandoned_id, \
      const u32 graph_id, const Keys keys, const struct Step step, PARTS(GLOBAL u8*)
#define STEP_ARENA {{PARTS()}, per_thread(counts)}

// A node divides into   line | fine | low   bits, of which the last two are its offset.
#define OFFSET_BITS (EDGE_BITS - LINE_BITS)
#define LOW_BITS (OFFSET_BITS - FINE_BITS)

typedef struct {
  GLOBAL u8* parts[ARENA_PARTS];
  GLOBAL u32* counts;
} Arena;

DEVICE u32 line_of(u32 end) { return end >> OFFSET_BITS; }
DEVICE u32 offset_of(u32 end) { return low_bits(end, OFFSET_BITS); }
DEVICE u32 fine_of(u32 end) { return low_bits(end >> LOW_BITS, FINE_BITS); }
DEVICE u32 low_of(u32 end) { return low_bits(end, LOW_BITS); }
DEVICE u32 side_of(u32 round) { return (round - 1) & 1; }

// For the many short groups of a short launch. The cache may answer, so it can be a launch late.
DEVICE bool was_abandoned(GLOBAL const volatile u32* abandoned_id, u32 graph_id) {
  return *(GLOBAL const u32*)abandoned_id == graph_id;
}

DEVICE void count_dropped(const Arena arena, u32 edges) {
  if (edges > 0) global_add(arena.counts + kTallyDropped, edges);
}

DEVICE void count_entering(const Arena arena, u32 round, u32 edges) {
  if (edges > 0) global_add(arena.counts + min(kTallyEntering + round, kTallyWords - 1u), edges);
}

// A region's blocks are of equal size, and take turns in the parts from `offset` on in each.
DEVICE GLOBAL u32* block_at(const Arena arena, u64 offset, u32 number, u32 bytes) {
  // An index that is no constant would move the array out of the registers.
  GLOBAL u8* base = arena.parts[0];
  UNROLL
  for (u32 part = 1; part < ARENA_PARTS; ++part) {
    GLOBAL u8* const other = arena.parts[part];
    base = number % ARENA_PARTS == part ? other : base;
  }
  return (GLOBAL u32*)(base + offset + (u64)(number / ARENA_PARTS) * bytes);
}
