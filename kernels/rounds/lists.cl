// How a cell's edges enter a flat list.

#include "kernels/common/buckets.cl"

typedef struct {
  u32 start;
  u32 size;
} Claim;

// Room for the cell's edges in the list whose length is word `tally`. The rest count as dropped.
DEVICE Claim claim_for(const Arena arena, const Source cell, u32 tally, u32 capacity, u32 round) {
  const u32 start = min(global_add(arena.counts + tally, cell.size), capacity);
  const Claim claim = {start, min(cell.size, capacity - start)};
  count_dropped(arena, cell.overflow + cell.size - claim.size);
  count_entering(arena, round, cell.size);
  return claim;
}

// The (u, v) of an entry in the cell that round `round` would read it from.
DEVICE uint2 nodes_of(const Entry entry, u32 line, u32 column, u32 round) {
  const u32 near = line << OFFSET_BITS | near_offset_of(entry);
  const u32 far = column << OFFSET_BITS | far_offset_of(entry);
  const uint2 nodes = {side_of(round) == 0 ? near : far, side_of(round) == 0 ? far : near};
  return nodes;
}
