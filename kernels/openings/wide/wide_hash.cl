// wide_hash: replaces each edge's index by its V node.
// Work:  each group takes line after line. It may write over the line that it read last.
// In:    the cells that round 1's sieve left: (edge index, U node).
// Out:   cells of (V node, U node), with wide lines both ways.
// Costs: 6 B read, one hash and 6 B written for each edge. Bound by hashing.

#include "kernels/openings/wide/wide_scatter.cl"
#include "kernels/openings/wide/wide_hash.h"

// The line's cells are taken as one list of quads.
struct Feed {
  Keys keys;
  LOCAL const u16* sizes;
  Arena arena;
  Grid grid;
  u32 line;
  u32 column;
  u32 index;
  u32 size;
  Quad loaded;  // at `index` of cell `column`, loaded ahead of need
};

DEVICE u32 quads_in(u32 entries) { return (entries + 3) / 4; }

DEVICE void load_ahead(Feed* feed) {
  while (feed->index >= feed->size && feed->column < LINES) {
    feed->index -= 4 * quads_in(feed->size);
    feed->size = feed->sizes[++feed->column];
  }
  // Past the end it loads anything: a branch would make the thread wait for the load.
  const Bucket cell = bucket_at(feed->arena, feed->grid, feed->line, min(feed->column, LINES - 1));
  const u32 slot = feed->index < feed->size ? feed->index : 0;
  load_words_at(&feed->loaded, cell, slot);
  load_halves_at(&feed->loaded, cell, slot);
}

DEVICE Hashed next_quad(Feed* feed) {
  Hashed hashed;
  u32 edges[4];
  hashed.count = feed->size - feed->index;
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const Entry in = entry_in(&feed->loaded, i);
    edges[i] = feed->column << OFFSET_BITS | near_offset_of(in);
    hashed.far[i] = far_bytes_of(in);
    compute_here(edges + i);  // which frees the quad's registers for the next load
    compute_here(hashed.far + i);
  }
  feed->index += 4 * THREADS;
  load_ahead(feed);
  UNROLL
  for (u32 i = 0; i < 4; ++i) hashed.near[i] = node_of(feed->keys, edges[i], 1);
  return hashed;
}

KERNEL void wide_hash(STEP_PARAMETERS(WideStep)) {
  SHARED(HashMemory, memory);
  const Arena arena = STEP_ARENA;
  u32 line = group_index();
  bool wanted;
  do {
    if (thread_index() == 0) memory->quads = memory->sizes[LINES] = 0;
    wanted = open_wide_rings(&memory->rings, abandoned_id, graph_id);
    NO_UNROLL
    for (u32 column = thread_index(); column < LINES; column += THREADS) {
      const u32 size = wanted ? min(*count_at(arena, step.in, line, column), step.in.capacity) : 0;
      memory->sizes[column] = size;
      local_add(&memory->quads, quads_in(size));
    }
    sync_group();

    WideSink sink = {&memory->rings, arena, step.out, line, 0};
    Feed feed = {keys, memory->sizes,      arena,           step.in, line,
                 0,    4 * thread_index(), memory->sizes[0]};
    load_ahead(&feed);
    scatter_line(&sink, &feed, memory->quads);
    line += group_count();
  } while ((line < WIDE_LINES) & wanted);
}
