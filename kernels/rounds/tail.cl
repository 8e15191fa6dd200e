// tail: a whole round in one kernel, once the edges are few enough for a Bloom filter of each line.
// Work:  one group for each line; a team of 2^spread_bits threads takes a cell at a time.
// In:    cells.
// Out:   the same cells in another grid, with the survivors turned round.
// Costs: 6 B read twice for each edge, mostly from cache the second time; 6 B for each survivor.

#include "kernels/common/buckets.cl"
#include "kernels/rounds/bloom_filter.cl"
#include "kernels/rounds/tail.h"

DEVICE u32 near_spot_of(Entry cell) { return spot_of(near_offset_of(cell)); }

DEVICE void load_entries(Entry* entries, const Source cell, u32 first, u32 team) {
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    if (first + i * team < cell.size) entries[i] = load_entry(cell, first + i * team);
  }
}

KERNEL void tail(STEP_PARAMETERS(GridStep)) {
  SHARED(TailMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 line = group_index(), team = 1u << step.spread_bits, teams = THREADS / team;
  const u32 first_column = thread_index() >> step.spread_bits, member = thread_index() & (team - 1);
  clear_shared(memory->filter, FILTER_WORDS + LINES);
  sync_group();

  for (u32 column = first_column; column < LINES; column += teams) {
    const Source cell = open_bucket(arena, step.in, line, column);
    if (member == 0) count_dropped(arena, cell.overflow);
    for (u32 first = member; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const Probe node = probe_for(near_spot_of(entries[i]), step.round);
        mark_spots(memory->filter + node.word, node.bits);
      }
    }
  }
  sync_group();

  for (u32 column = first_column; column < LINES; column += teams) {
    const Source cell = open_bucket(arena, step.in, line, column);
    const Bucket out = bucket_at(arena, step.out, line, column);
    for (u32 first = member; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const Probe partner = probe_for(near_spot_of(entries[i]) ^ 1, step.round);
        if (!holds(memory->filter, partner)) continue;
        const u32 slot = step.spread_bits > 2 ? take_turn(memory->kept + column)
                                              : local_add(memory->kept + column, 1);
        store_if(slot < out.capacity, out, slot, turned(entries[i]));
      }
    }
  }
  sync_group();

  for (u32 column = thread_index(); column < LINES; column += THREADS) {
    *count_at(arena, step.out, line, column) = memory->kept[column];
    count_entering(arena, step.round, open_bucket(arena, step.in, line, column).size);
  }
}
