// tiled_split: tiled_trim and the split that would follow it, in one.
// Work:  each group takes cut after cut, and sorts the survivors of each tile. A cut's edges lie
//        nearly in the order of their far nodes, so a tile has runs for only some of the many fine
//        buckets.
// In:    the step's cuts.
// Out:   the survivors turned round, in fine buckets.
// Costs: 4 B read to mark and 6 B to test each edge; 6 B written for each survivor.
//        Bound by bandwidth, or by the short runs.

#include "kernels/openings/tiled/shelf.cl"
#include "kernels/openings/tiled/tiles.cl"
#include "kernels/openings/tiled/tiled_split.h"

#define TABLE_WORDS (LINES * FINES / 2)

DEVICE LOCAL u16* staged_halves(const Cut* cut) { return (LOCAL u16*)(cut->nodes + STAGING); }
DEVICE LOCAL u32* table_of(const Cut* cut) { return cut->nodes + STAGING_WORDS; }

DEVICE void prepare_to_send(const Cut* cut) { clear_shared(table_of(cut), TABLE_WORDS + 4); }

// Adds 1 to the half word of an entry's fine bucket, and returns what was there.
DEVICE u32 advance(const Cut* cut, Entry entry) {
  const u32 fine = far_node_of(entry) >> LOW_BITS, shift = fine % 2 * 16;
  return local_add(table_of(cut) + fine / 2, 1u << shift) >> shift & 0xffff;
}

// Gives this thread's fine buckets neighbouring runs in the staging area, and returns where they
// begin.
DEVICE u32 place_runs(const Cut* cut) {
  LOCAL u32* const table = table_of(cut);
  u32 sums = 0;
  for (u32 word = thread_index(); word < TABLE_WORDS; word += THREADS) sums += table[word];
  const u32 first = local_claim(table + TABLE_WORDS, (sums >> 16) + (sums & 0xffff));
  for (u32 word = thread_index(), place = first; word < TABLE_WORDS; word += THREADS) {
    const u32 counts = table[word], second = place + (counts & 0xffff);
    table[word] = second << 16 | place;
    place = second + (counts >> 16);
  }
  return first;
}

DEVICE void stage_survivors(const Cut* cut, const Quad* quads, u32 survivors) {
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    const Entry entry = entry_in(quads + i / 4, i % 4);
    const u32 place = (survivors >> i & 1) ? advance(cut, entry) : STAGING;
    if (place < STAGING) cut->nodes[place] = entry.word;
    if (place < STAGING) staged_halves(cut)[place] = entry.half_word;
  }
}

// Returns the first slot for the run from `place` to `end`.
DEVICE u32 book_run(const Cut* cut, u32 fine, u32 place, u32 end) {
  GLOBAL u32* const count = count_at(cut->arena, cut->out, fine / FINES, fine % FINES);
  return min(end, STAGING) > place ? global_add(count, min(end, STAGING) - place) : 0;
}

// A slot past the bucket's end stays past it, though only half a word is kept.
DEVICE u32 shift_for(u32 slot, u32 place) { return (min(slot, 0xffff - TILE) - place) & 0xffff; }

// By now the table holds where each run ends. The atomics of four words do not wait for each other.
DEVICE void book_runs(const Cut* cut, u32 place) {
  LOCAL u32* const table = table_of(cut);
  NO_UNROLL
  for (u32 first = thread_index(); first < TABLE_WORDS; first += 4 * THREADS) {
    u32 places[9] = {place}, slots[8];
    UNROLL
    for (u32 i = 0; i < 8; ++i) {
      const u32 word = first + i / 2 * THREADS;
      places[i + 1] = word < TABLE_WORDS ? table[word] >> i % 2 * 16 & 0xffff : places[i];
      slots[i] = book_run(cut, 2 * word + i % 2, places[i], places[i + 1]);
    }
    UNROLL
    for (u32 i = 0; i < 8; i += 2) {
      const u32 word = first + i / 2 * THREADS;
      if (word < TABLE_WORDS)
        table[word] = shift_for(slots[i + 1], places[i + 1]) << 16 | shift_for(slots[i], places[i]);
    }
    place = places[8];
  }
}

DEVICE void send_runs(const Cut* cut) {
  const u32 staged = table_of(cut)[TABLE_WORDS], edges = min(staged, STAGING);
  if (thread_index() == 0) count_dropped(cut->arena, staged - edges);
  UNROLL_BY(2)
  for (u32 place = thread_index(); place < edges; place += THREADS) {
    const Entry in = {cut->nodes[place], staged_halves(cut)[place]};
    const u32 node = far_node_of(in), fine = node >> LOW_BITS;
    const u32 slot = ((table_of(cut)[fine / 2] >> fine % 2 * 16) + place) & 0xffff;
    const Bucket bucket = bucket_at(cut->arena, cut->out, fine / FINES, fine % FINES);
    const Entry out = {cut->first_node + place_in_cut(in.word, cut->first_node),
                       low_bits(node, LOW_BITS)};
    store_if(slot < bucket.capacity, bucket, slot, out);
  }
}

DEVICE void send_survivors(const Cut* cut, u32 tile, Quad* quads, u32 survivors) {
  Shelf shelf;
  shelve(&shelf, cut->nodes);
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (survivors >> i & 1) advance(cut, entry_in(quads + i / 4, i % 4));
  }
  sync_group();
  const u32 first_place = place_runs(cut);
  sync_group();
  forget_tile(quads);
  stage_survivors(cut, quads, survivors);
  sync_group();
  book_runs(cut, first_place);
  if (tile > 0) load_tile(quads, cut, tile - 1, true);
  sync_group();
  send_runs(cut);
  sync_group();
  unshelve(&shelf, cut->nodes);
}

KERNEL void tiled_split(STEP_PARAMETERS(TiledStep)) {
  SHARED(TiledSplitMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 survived =
      warp_sum(trim_cuts(memory->pool, &memory->abandoned, arena, step, abandoned_id, graph_id));
  // No split will count them.
  if (index_in_warp() == WARP - 1) count_entering(arena, step.round + 1, survived);
}
