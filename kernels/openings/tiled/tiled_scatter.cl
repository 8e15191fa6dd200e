// tiled_scatter: tiled_trim and the split that would follow it, in one.
// Work:  each group takes cut after cut. Fine buckets are too many to sort a tile for, so it books
//        their slots together, and stores each survivor by itself. A cut's edges lie nearly in the
//        order of their far nodes, so few buckets are being filled at any time.
// In:    the step's cuts.
// Out:   the survivors turned round, in fine buckets.
// Costs: 4 B read to mark and 6 B to test each edge; 6 B written for each survivor.
//        Bound by those scattered stores.

#include "kernels/openings/tiled/tiles.cl"

#define TABLE_WORDS (LINES * FINES / 2)
#define LAST_SLOT (0xffff - TILE)  // past any bucket's end, and yet no half runs over

// After the bitmap, each fine bucket has half a word: its count in the tile, and later its next
// slot.
typedef struct {
  u32 abandoned;
  u32 padding[3];
  u32 pool[NODE_WORDS + LINES * FINES / 2];
} TiledScatterMemory;

DEVICE LOCAL u32* table_of(const Cut* cut) { return cut->nodes + NODE_WORDS; }

DEVICE void prepare_to_send(const Cut* cut) { clear_shared(table_of(cut), TABLE_WORDS); }

// Adds 1, and returns what was there.
DEVICE u32 advance(const Cut* cut, u32 node) {
  const u32 fine = node >> LOW_BITS, shift = fine % 2 * 16;
  return local_add(table_of(cut) + fine / 2, 1u << shift) >> shift & 0xffff;
}

DEVICE u32 book(const Cut* cut, u32 fine, u32 edges) {
  return edges > 0 ? global_add(count_at(cut->arena, cut->out, fine / FINES, fine % FINES), edges)
                   : 0;
}

// The atomics of several words do not wait for each other.
DEVICE void book_slots(const Cut* cut) {
  NO_UNROLL
  for (u32 first = thread_index(); first < TABLE_WORDS; first += 4 * THREADS) {
    u32 slots[8];
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      const u32 word = first + i * THREADS, counts = word < TABLE_WORDS ? table_of(cut)[word] : 0;
      slots[2 * i] = book(cut, 2 * word, counts & 0xffff);
      slots[2 * i + 1] = book(cut, 2 * word + 1, counts >> 16);
    }
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      const u32 word = first + i * THREADS;
      if (word < TABLE_WORDS)
        table_of(cut)[word] = min(slots[2 * i + 1], LAST_SLOT) << 16 | min(slots[2 * i], LAST_SLOT);
    }
  }
}

DEVICE void send_survivors(const Cut* cut, u32 tile, Quad* quads, u32 survivors) {
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (survivors >> i & 1) advance(cut, turned_edge(cut, quads, i).x);
  }
  sync_group();
  book_slots(cut);
  sync_group();
  forget_tile(quads);
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (!(survivors >> i & 1)) continue;
    const uint2 edge = turned_edge(cut, quads, i);
    const u32 fine = edge.x >> LOW_BITS, slot = advance(cut, edge.x);
    const Bucket bucket = bucket_at(cut->arena, cut->out, fine / FINES, fine % FINES);
    const Entry entry = {edge.y, low_bits(edge.x, LOW_BITS)};
    store_if(slot < bucket.capacity, bucket, slot, entry);
  }
  if (tile > 0) load_tile(quads, cut, tile - 1, true);
}

KERNEL void tiled_scatter(STEP_PARAMETERS(TiledStep)) {
  SHARED(TiledScatterMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 survived =
      warp_sum(trim_cuts(memory->pool, &memory->abandoned, arena, step, abandoned_ticket, ticket));
  if (index_in_warp() == WARP - 1)
    count_entering(arena, step.round + 1, survived);  // as split would
}
