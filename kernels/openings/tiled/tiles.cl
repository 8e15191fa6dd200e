// An exact round on cuts, with one bit for each node. Each group takes cut after cut, and reads it
// twice, a tile at a time.
//
// Going forward, an edge that finds its node's bit set is a latecomer, and lives. Going backward,
// latecomers clear the bit, so a node's first edge lives if its bit is clear by then. The end of
// the first reading is then still in the cache.

#include "kernels/openings/tiled/cuts.cl"

#define TILE (4 * QUADS * THREADS)

typedef struct {
  Arena arena;
  Grid out;
  u32 cached_edges;
  u32 line;
  Source edges;
  u32 first_node;
  u32 tiles;
  LOCAL u32* nodes;        // the bitmap's NODE_WORDS, and then the kernel's own memory
  GLOBAL u16* latecomers;  // a bit for each of this thread's edges, tile by tile
  u32 survived;            // of this thread's edges, in all cuts so far
} Cut;

// The kernel supplies these, and all threads call them for each tile. The first stands between two
// barriers. The second ends by loading the tile before, which arrives while this one leaves.
DEVICE void prepare_to_send(const Cut* cut);
DEVICE void send_survivors(const Cut* cut, u32 tile, Quad* quads, u32 survivors);

DEVICE u32 index_of(u32 tile, u32 q) { return tile * TILE + 4 * (q * THREADS + thread_index()); }

// A bit for each of this thread's entries in the tile that is an edge.
DEVICE u32 edges_in(const Cut* cut, u32 tile) {
  u32 edges = 0;
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) {
    const u32 left = cut->edges.size - min(index_of(tile, q), cut->edges.size);
    edges |= ((1u << min(left, 4u)) - 1) << 4 * q;
  }
  return edges;
}

DEVICE void load_tile(Quad* quads, const Cut* cut, u32 tile, bool with_halves) {
  const Bucket bucket = cut->edges.bucket;
  const bool is_read_again_soon =
      !with_halves & (tile * TILE + cut->cached_edges >= cut->edges.size);
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) {
    const u32 index = index_of(tile, q);
    if (index >= cut->edges.size) continue;
    if (is_read_again_soon) {
      load_words_at(quads + q, bucket, index);
    } else {
      const uint4 words = load_passing4((GLOBAL uint4*)(bucket.words + index));
      quads[q].words[0] = words.x, quads[q].words[1] = words.y;
      quads[q].words[2] = words.z, quads[q].words[3] = words.w;
    }
    if (!with_halves) continue;
    const uint2 halves = load_passing2((GLOBAL uint2*)(bucket.halves + index));
    quads[q].halves[0] = halves.x, quads[q].halves[1] = halves.y;
  }
}

// Makes the entries past the cut's end harmless, since they go through the motions too.
DEVICE void pad_tile(Quad* quads, const Cut* cut, u32 edges) {
  const u32 word = cut->first_node + 32 * (thread_index() % NODE_WORDS);
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (!(edges >> i & 1)) quads[i / 4].words[i % 4] = word;
  }
}

// There are no registers to keep what one step works out for the next.
DEVICE void forget_tile(Quad* quads) {
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    forget(quads[i / 4].words + i % 4);
    if (i % 2 == 0) forget(quads[i / 4].halves + i % 4 / 2);
  }
}

DEVICE u32 place_at(const Cut* cut, const Quad* quads, u32 i) {
  return place_in_cut(quads[i / 4].words[i % 4], cut->first_node);
}

// No edge may be marked before those of an earlier tile.
DEVICE void mark_cut(const Cut* cut) {
  Quad next[QUADS] = {0};
  load_tile(next, cut, 0, false);
  u32 tile = 0;
  NO_UNROLL
  do {
    Quad quads[QUADS];
    UNROLL
    for (u32 q = 0; q < QUADS; ++q) quads[q] = next[q];
    load_tile(next, cut, tile + 1, false);
    const u32 edges = edges_in(cut, tile);
    if (tile + 1 == cut->tiles) pad_tile(quads, cut, edges);
    u32 latecomers = 0;
    sync_group();
    UNROLL
    for (u32 i = 0; i < 4 * QUADS; ++i) {
      const u32 place = place_at(cut, quads, i);
      const u32 bit = (edges >> i & 1) << place % 32;
      if (local_or(cut->nodes + place / 32, bit) & bit) latecomers |= 1u << i;
    }
    cut->latecomers[tile * THREADS] = latecomers;
  } while (++tile < cut->tiles);
}

DEVICE void clear_nodes_of(u32 latecomers, const Cut* cut, const Quad* quads) {
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    const u32 place = place_at(cut, quads, i);
    if (latecomers >> i & 1) local_and(cut->nodes + place / 32, ~(1u << place % 32));
  }
}

DEVICE u32 with_clear_nodes(u32 edges, const Cut* cut, const Quad* quads) {
  u32 set = 0;
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    const u32 place = place_at(cut, quads, i);
    if (cut->nodes[place / 32] & 1u << place % 32) set |= 1u << i;
  }
  return edges & ~set;
}

DEVICE void sift_cut(Cut* cut) {
  u32 tile = cut->tiles - 1, edges = edges_in(cut, tile);
  Quad quads[QUADS] = {0};
  load_tile(quads, cut, tile, true);
  pad_tile(quads, cut, edges);
  u32 latecomers = cut->latecomers[tile * THREADS];
  NO_UNROLL
  do {
    sync_group();
    clear_nodes_of(latecomers, cut, quads);
    prepare_to_send(cut);
    sync_group();
    forget_tile(quads);
    const u32 survivors = latecomers | with_clear_nodes(edges, cut, quads);
    cut->survived += ones_in(survivors);
    edges = (1u << 4 * QUADS) - 1;
    if (tile > 0) latecomers = cut->latecomers[(tile - 1) * THREADS];
    send_survivors(cut, tile, quads, survivors);
  } while (tile-- > 0);
}

// Returns how many of this thread's edges survive.
DEVICE u32 trim_cuts(LOCAL u32* nodes, LOCAL u32* abandoned, const Arena arena,
                     const TiledStep step, GLOBAL const volatile u32* abandoned_id, u32 graph_id) {
  Cut cut = {arena, step.out, step.cached_edges};
  cut.nodes = nodes;
  cut.latecomers =
      (GLOBAL u16*)block_at(arena, step.latecomers_offset, group_index(), step.latecomers_bytes) +
      thread_index();
  abandoned_id = per_thread((GLOBAL u32*)abandoned_id);
  u32 number = step.first_cut + group_index();
  bool wanted;
  NO_UNROLL
  do {
    if (thread_index() == 0) *abandoned = *abandoned_id == graph_id;
    sync_group();
    wanted = !*abandoned;
    cut.line = number / (CUTS / LINES);
    cut.first_node = first_node_of(number, CUTS);
    cut.edges = open_bucket(arena, step.in, 0, number);
    if (!wanted) cut.edges.size = 0;
    cut.tiles = max(1u, (cut.edges.size + TILE - 1) / TILE);
    if (thread_index() == 0) count_dropped(arena, cut.edges.overflow);
    if (thread_index() == 0) count_entering(arena, step.round, cut.edges.size);
    clear_shared(nodes, NODE_WORDS);
    mark_cut(&cut);
    sift_cut(&cut);
    number += group_count();
  } while ((number < step.first_cut + step.cuts) & wanted);
  return cut.survived;
}
