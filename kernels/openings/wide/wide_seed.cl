// wide_seed: hashes every edge to its U node.
// Work:  each group takes one range of edges (a far line) after another.
// Out:   cells of (near node, edge index), in wide lines.
// Costs: one hash and 6 B written for each edge. Bound by hashing.

#include "kernels/openings/wide/wide_scatter.cl"

#define LINE_QUADS (1u << (OFFSET_BITS - 2))

struct Feed {
  Keys keys;
  u32 next;  // in quads
  u32 end;
};

DEVICE Hashed next_quad(Feed* feed) {
  Hashed hashed;
  hashed.count = feed->next < feed->end ? 4 : 0;
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    hashed.far[i] = 4 * feed->next + i;
    hashed.near[i] = node_of(feed->keys, hashed.far[i], 0);
  }
  feed->next += THREADS;
  return hashed;
}

KERNEL void wide_seed(STEP_PARAMETERS(WideStep)) {
  SHARED(WideRings, rings);
  u32 line = group_index();
  bool wanted;
  do {
    wanted = open_wide_rings(rings, abandoned_id, graph_id);
    WideSink sink = {rings, STEP_ARENA, step.out, line, 0};
    Feed feed = {keys, line * LINE_QUADS + thread_index(), (line + 1) * LINE_QUADS};
    scatter_line(&sink, &feed, wanted ? LINE_QUADS : 0);
    line += group_count();
  } while ((line < LINES) & wanted);
}
