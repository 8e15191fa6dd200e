// tail: sieve's work for the cells that do not suit it: small ones, and those with loose entries.
// Work:  one group for each line; a team of 2^spread_bits threads takes a cell at a time.
// In:    cells.
// Out:   the same cells in another grid, with the survivors turned round.
// Costs: 6 B read twice for each edge, mostly from cache the second time; 6 B for each survivor.

#include "kernels/common/buckets.cl"
#include "kernels/rounds/filter.cl"

typedef struct {
  u32 filter[FILTER_WORDS];
  u32 kept[LINES];
} TailMemory;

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
  const u32 first_cross = thread_index() >> step.spread_bits, member = thread_index() & (team - 1);
  clear_shared(memory->filter, FILTER_WORDS + LINES);
  sync_group();

  for (u32 cross = first_cross; cross < LINES; cross += teams) {
    const Source cell = open_bucket(arena, step.in, line, cross);
    if (member == 0) count_dropped(arena, cell.overflow);
    for (u32 first = member; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const Probe node = probe_for(near_spot_of(entries[i]), 0, step.round);
        mark_spots(memory->filter + node.word, node.bits);
      }
    }
  }
  sync_group();

  for (u32 cross = first_cross; cross < LINES; cross += teams) {
    const Source cell = open_bucket(arena, step.in, line, cross);
    const Bucket out = bucket_at(arena, step.out, line, cross);
    for (u32 first = member; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const Probe partner = probe_for(near_spot_of(entries[i]) ^ 1, 0, step.round);
        if (!holds(memory->filter, partner)) continue;
        const u32 slot = step.spread_bits > 2 ? take_turn(memory->kept + cross)
                                              : local_add(memory->kept + cross, 1);
        store_if(slot < out.capacity, out, slot, turned(entries[i]));
      }
    }
  }
  sync_group();

  for (u32 cross = thread_index(); cross < LINES; cross += THREADS) {
    *count_at(arena, step.out, line, cross) = memory->kept[cross];
    count_entering(arena, step.round, open_bucket(arena, step.in, line, cross).size);
  }
}
