// tail: a whole round in one kernel, once a line's nodes fit a Bloom filter in shared memory.
// An edge without a partner may pass the filter and die in a later round; no other edge is touched.
// Work:  one group for each line; a team of 2^spread_bits threads takes a cell at a time.
// In:    cells.
// Out:   the same cells in another grid, with the survivors turned round.
// Costs: 6 B read twice for each edge, mostly from cache the second time; 6 B for each survivor.

typedef struct {
  u32 filter[FILTER_WORDS];
  u32 kept[LINES];
} TailMemory;

typedef struct {
  u32 word;
  u32 bits;
} Probe;

// The round is mixed in so that an edge's luck does not repeat. Partners use different bits.
DEVICE Probe probe_for(u32 node, u32 round) {
  const u32 first = ((node >> 1) ^ round * 0x632be5ab) * 0x9e3779b1;
  const u32 second = (first ^ first >> 15) * 0x85ebca6b;
  const u32 even_bits = 1u << (second >> 27 & 30) | 1u << (second >> 23 & 30);
  const u32 swap = (node ^ second >> 22) & 1;
  const Probe probe = {high_product(first, FILTER_WORDS), even_bits << swap};
  return probe;
}

DEVICE void load_entries(Entry* entries, const Source cell, u32 first, u32 team) {
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    if (first + i * team < cell.size) entries[i] = load_entry(cell, first + i * team);
  }
}

KERNEL void tail(STEP_PARAMETERS) {
  SHARED(TailMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 line = group_index(), team = 1u << step.spread_bits, teams = THREADS / team;
  const u32 first_cross = thread_index() >> step.spread_bits, lane = thread_index() & (team - 1);
  clear_shared(memory->filter, FILTER_WORDS + LINES);
  sync_group();

  for (u32 cross = first_cross; cross < LINES; cross += teams) {
    const Source cell = open_cell(arena, step.in, line, cross);
    if (lane == 0) count_dropped(arena, cell.overflow);
    for (u32 first = lane; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const Probe node = probe_for(near_offset_of(entries[i]), step.round);
        local_or(memory->filter + node.word, node.bits);
      }
    }
  }
  sync_group();

  for (u32 cross = first_cross; cross < LINES; cross += teams) {
    const Source cell = open_cell(arena, step.in, line, cross);
    const Bucket out = bucket_at(arena, step.out, line, cross);
    if (lane == 0) count_dropped(arena, cell.overflow);
    for (u32 first = lane; first < cell.size; first += 4 * team) {
      Entry entries[4];
      load_entries(entries, cell, first, team);
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        if (first + i * team >= cell.size) continue;
        const u32 near_offset = near_offset_of(entries[i]);
        const Probe partner = probe_for(near_offset ^ 1, step.round);
        if ((memory->filter[partner.word] & partner.bits) != partner.bits) continue;
        const u32 slot = step.spread_bits > 2 ? take_turn(memory->kept + cross)
                                              : local_add(memory->kept + cross, 1);
        if (slot >= step.out.capacity) continue;
        const Entry turned = cell_entry(far_offset_of(entries[i]), near_offset);
        out.words[slot] = turned.word;
        out.halves[slot] = turned.half_word;
      }
    }
  }
  sync_group();

  for (u32 cross = thread_index(); cross < LINES; cross += THREADS) {
    *count_at(arena, step.out, line, cross) = memory->kept[cross];
  }
}
