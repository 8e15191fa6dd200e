// tiled_trim: drops each edge that is alone at its near node. Exact.
// Work:  each group takes cut after cut, and sorts the survivors of each tile.
// In:    the step's cuts.
// Out:   the survivors turned round, in the other side's cuts or, with TO_CELLS, in cells.
// Costs: 4 B read to mark and 6 B to test each edge; 6 B written for each survivor.
//        Bound by bandwidth.

#include "kernels/openings/tiled/shelf.cl"
#include "kernels/openings/tiled/sorter.cl"
#include "kernels/openings/tiled/tiles.cl"
#include "kernels/openings/tiled/tiled_trim.h"

#define COUNTS_ARE_SHARED (FREE_WORDS + 2 * STAGING + WINDOW_BINS < NODE_WORDS)

DEVICE LOCAL Sorter* sorter_of(const Cut* cut) { return (LOCAL Sorter*)(cut->nodes + FREE_WORDS); }

DEVICE void prepare_to_send(const Cut* cut) {
  if (!COUNTS_ARE_SHARED) clear_counts(sorter_of(cut));
}

DEVICE void count_survivors(LOCAL Sorter* sorter, const Quad* quads, u32 survivors) {
  if (COUNTS_ARE_SHARED) {
    sync_group();
    clear_counts(sorter);
    sync_group();
  }
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (survivors >> i & 1)
      local_add(sorter->counts + range_of_top(half_in(quads + i / 4, i % 4), BINS), 1);
  }
  sync_group();
}

DEVICE void stage_survivors(const Cut* cut, const Quad* quads, u32 survivors) {
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) {
    Binned edges[4];
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      const u32 near = cut->first_node + place_at(cut, quads, 4 * q + i),
                far = far_node_of(entry_in(quads + q, i));
      edges[i] = binned(TO_CELLS ? cell_entry(far, near) : cut_entry(far, near),
                        range_of_top(half_in(quads + q, i), BINS));
    }
    stage_edges(sorter_of(cut), edges, survivors >> 4 * q);
  }
}

DEVICE void send_survivors(const Cut* cut, u32 tile, Quad* quads, u32 survivors) {
  Shelf shelf;
  shelve(&shelf, cut->nodes);
  count_survivors(sorter_of(cut), quads, survivors);
  Outlet outlet = {sorter_of(cut), cut->arena, cut->out, cut->line, 0};
  u32 bin = 0;
  NO_UNROLL
  do {
    const Window window = open_window(&outlet, bin, BINS);
    forget_tile(quads);
    forget(&survivors);
    stage_survivors(cut, quads, survivors);
    if ((bin + WINDOW_BINS >= BINS) & (tile > 0)) load_tile(quads, cut, tile - 1, true);
    close_window(&outlet, &window);
    send_window(&outlet, &window);
  } while ((bin += WINDOW_BINS) < BINS);
  sync_group();
  unshelve(&shelf, cut->nodes);
}

KERNEL void tiled_trim(STEP_PARAMETERS(TiledStep)) {
  SHARED(TiledTrimMemory, memory);
  const Arena arena = STEP_ARENA;
  trim_cuts(memory->pool, &memory->abandoned, arena, step, abandoned_id, graph_id);
}
