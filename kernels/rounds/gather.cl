// gather: lists the survivors for the host.
// Work:  one thread for each cell.
// In:    cells, as round `round` would read them.
// Out:   (u, v) in `survivors`, which holds `out.capacity`; their number in the tally.
// Costs: 6 B read and 8 B written for each edge.

#include "kernels/rounds/lists.cl"

KERNEL void gather(STEP_PARAMETERS(GridStep)) {
  const Arena arena = STEP_ARENA;
  if (global_index() == 0) counts[kTallyGraphId] = graph_id;
  if (*abandoned_id == graph_id) return;
  const u32 line = global_index() % LINES, column = global_index() / LINES;
  const Source cell = open_bucket(arena, step.in, line, column);
  const Claim claim = claim_for(arena, cell, kTallySurvivors, step.out.capacity, step.round);
  for (u32 index = 0; index < claim.size; ++index) {
    survivors[claim.start + index] = nodes_of(load_entry(cell, index), line, column, step.round);
  }
}
