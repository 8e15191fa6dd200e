// tiled_seed: hashes Cuckaroo's edges, and keeps those whose U node is in the step's cuts.
// Work:  one thread for each block of edges, which it holds in its registers. Several groups share
//        a multiprocessor, so that some hash while another sorts.
// Out:   the cuts of side U.
// Costs: one hash for each edge of the graph, 6 B written for each edge kept. Bound by hashing.

#include "kernels/openings/tiled/sorter.cl"

#define TURN_HASHES 8

// Registers take no index, and all the hashes in a row would outgrow the instruction cache. So each
// turn of the loop hashes a few, and moves them to their places.
DEVICE void hash_block(Binned* edges, Keys state, u32 block) {
  u64 hashes[BLOCK_EDGES];
  UNROLL
  for (u32 i = 0; i < BLOCK_EDGES; ++i) hashes[i] = 0;
  NO_UNROLL
  for (u32 done = 0; done < BLOCK_EDGES; done += TURN_HASHES) {
    UNROLL
    for (u32 i = 0; i < BLOCK_EDGES - TURN_HASHES; ++i) hashes[i] = hashes[i + TURN_HASHES];
    UNROLL
    for (u32 i = 0; i < TURN_HASHES; ++i)
      hashes[BLOCK_EDGES - TURN_HASHES + i] = siphash_on(&state, block * BLOCK_EDGES + done + i);
  }
  UNROLL
  for (u32 i = 0; i < BLOCK_EDGES; ++i) {
    const uint2 nodes = nodes_in_block(i, hashes[i], hashes[BLOCK_EDGES - 1]);
    edges[i] = binned(cut_entry(nodes.x, nodes.y), range_of_node(nodes.x, BINS));
  }
}

DEVICE void stage_block(LOCAL Sorter* sorter, Binned* edges) {
  UNROLL
  for (u32 i = 0; i < BLOCK_EDGES; ++i) {
    u32 with_bin = edges[i].y;
    forget(&with_bin);  // there are no registers to keep its count's address in
    edges[i].y = with_bin;
    if (i % 4 == 3) stage_edges(sorter, edges + i - 3, ~0u);
  }
}

KERNEL void tiled_seed(STEP_PARAMETERS(TiledStep)) {
  SHARED(Sorter, sorter);
  const bool wanted =
      (*abandoned_id != graph_id) & (global_index() < (1u << EDGE_BITS) / BLOCK_EDGES);
  clear_counts(sorter);
  sync_group();
  Binned edges[BLOCK_EDGES];
  if (wanted) {
    hash_block(edges, keys, global_index());
    UNROLL
    for (u32 i = 0; i < BLOCK_EDGES; ++i) local_add(count_for(sorter, edges[i]), 1);
  }
  sync_group();

  Outlet outlet = {sorter, STEP_ARENA, step.out, 0, 0};
  const u32 end_cut = step.first_cut + step.cuts;
  u32 cut = step.first_cut;
  NO_UNROLL
  do {
    const Window window = open_window(&outlet, cut, end_cut);
    if (wanted) stage_block(sorter, edges);
    close_window(&outlet, &window);
    send_window(&outlet, &window);
  } while ((cut += WINDOW_BINS) < end_cut);
}
