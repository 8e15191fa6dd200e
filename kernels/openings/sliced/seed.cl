// seed: hashes edges to their near node, and keeps those in the step's lines if SLICED.
// Work:  2^spread_bits groups share each range of edges (a far line).
// In:    every edge or, with ALIVE_ONLY, those in the live-edge bitmap.
// Out:   cells of (near node, edge index).
// Costs: one hash for each edge in, 6 B written for each edge kept. Bound by hashing.

#include "kernels/common/scatter.cl"

typedef struct {
  Rings rings;
  u32 batches[2];  // as far as is known; even and odd batches write them in turn
} SeedMemory;

// One thread's share of the edges, in runs of 32. It moves on at its own pace, so that threads
// hash live edges only, however sparse they are.
typedef struct {
  u32 run;      // first edge of the current run
  u32 pending;  // its edges not yet taken
  u32 next;     // the following run's, loaded ahead of need
} Walk;

DEVICE u32 live_edges(GLOBAL const u32* alive, u32 run, u32 edges) {
  return run < edges ? alive[run / 32] : 0;
}

DEVICE bool take_edge(Walk* walk, GLOBAL const u32* alive, u32 first_edge, u32 edges, u32* edge) {
  const u32 pending = walk->pending, rest = pending & (pending - 1);
  *edge = first_edge + walk->run + highest_one(pending ^ rest);
  walk->pending = rest == 0 ? walk->next : rest;
  if (rest == 0) walk->run += 32 * THREADS;
  if (rest == 0) walk->next = live_edges(alive, walk->run + 32 * THREADS, edges);
  return pending != 0;
}

KERNEL void seed(STEP_PARAMETERS(GridStep)) {
  SHARED(SeedMemory, memory);
  if (thread_index() == 0) memory->batches[0] = memory->batches[1] = 1;
  const bool wanted = open_rings(&memory->rings, abandoned_ticket, ticket);
  const u32 edges = 1u << (OFFSET_BITS - step.spread_bits), first_edge = group_index() * edges;
  Sink sink = {&memory->rings,
               STEP_ARENA,
               step.out,
               line_of(first_edge),
               step.first_line,
               step.first_line + step.lines,
               0};

  GLOBAL const u32* const alive =
      alive_in(sink.arena, step.alive_offset, sink.line) + offset_of(first_edge) / 32;
  Walk walk = {32 * thread_index(), 0, 0};
  if (ALIVE_ONLY) {
    walk.pending = live_edges(alive, walk.run, edges);
    walk.next = live_edges(alive, walk.run + 32 * THREADS, edges);
  }
  u32 batch = 0, batches = edges / (4 * QUADS * THREADS);
  do {
    UNROLL
    for (u32 q = 0; q < QUADS; ++q) {
      Parcel parcels[4];
      UNROLL
      for (u32 i = 0; i < 4; ++i) {
        u32 edge = first_edge + ((batch * QUADS + q) * THREADS + thread_index()) * 4 + i;
        const bool found = !ALIVE_ONLY || take_edge(&walk, alive, first_edge, edges, &edge);
        const u32 node = node_of(keys, edge, ALIVE_ONLY ? side_of(step.round) : 0);
        const bool in_slice = !SLICED || line_of(node) - step.first_line < step.lines;
        const Parcel parcel = {cell_entry(node, edge), line_of(node), found && in_slice};
        parcels[i] = parcel;
      }
      scatter(&sink, parcels, 4);
    }
    if (ALIVE_ONLY && walk.run < edges) local_max(memory->batches + batch % 2, batch + 2);
    flush(&sink);
    if (ALIVE_ONLY) batches = memory->batches[batch % 2];
  } while ((++batch < batches) & wanted);
  drain(&sink);
}
