// seed: hashes every edge to its U node.
// Work:  2^spread_bits groups share each range of edges (a far line).
// Out:   cells of (near node, edge index).
// Costs: one hash and 6 B written for each edge. Bound by hashing.

#include "kernels/common/scatter.cl"

KERNEL void seed(STEP_PARAMETERS(GridStep)) {
  SHARED(Rings, rings);
  const bool wanted = open_rings(rings, abandoned_id, graph_id);
  const u32 edges = 1u << (OFFSET_BITS - step.spread_bits), first_edge = group_index() * edges;
  Sink sink = {rings, STEP_ARENA, step.out, line_of(first_edge), 0};
  u32 done = 0;
  do {
    UNROLL
    for (u32 q = 0; q < QUADS; ++q) {
      Parcel parcels[4];
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        const u32 edge = first_edge + done + (q * THREADS + thread_index()) * 4 + i;
        const u32 node = node_of(keys, edge, 0);
        const Parcel parcel = {cell_entry(node, edge), line_of(node), true};
        parcels[i] = parcel;
      }
      scatter(&sink, parcels, 4);
    }
    flush(&sink);
  } while (((done += BATCH) < edges) & wanted);
  drain(&sink);
}
