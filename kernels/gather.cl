// gather: lists the survivors for the host.
// Work:  one thread for each cell.
// In:    cells, as round `round` would read them.
// Out:   (u, v) in `survivors`, which holds `out.capacity`; their number in the tally.
// Costs: 6 B read and 8 B written for each edge.

KERNEL void gather(STEP_PARAMETERS) {
  const Arena arena = STEP_ARENA;
  const u32 number = group_index() * THREADS + thread_index();
  const u32 line = number % LINES, cross = number / LINES;
  const Source cell = open_cell(arena, step.in, line, cross);
  count_dropped(arena, cell.overflow);
  if (cell.size == 0) return;
  const u32 start = global_add(counts + kTallySurvivors, cell.size);
  const u32 room = min(cell.size, step.out.capacity - min(start, step.out.capacity));
  count_dropped(arena, cell.size - room);
  for (u32 index = 0; index < room; ++index) {
    const Entry entry = load_entry(cell, index);
    const u32 near = line << OFFSET_BITS | near_offset_of(entry);
    const u32 far = cross << OFFSET_BITS | far_offset_of(entry);
    const bool near_is_u = side_of(step.round) == 0;
    const uint2 edge = {near_is_u ? near : far, near_is_u ? far : near};
    survivors[start + index] = edge;
  }
}
