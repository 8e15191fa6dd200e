// trim: drops each edge that meets no other at its near node. Exact.
// Work:  2^spread_bits groups share a line, and take its fine buckets one after another.
// In:    fine buckets.
// Out:   the line's cells, with the survivors turned round for the next round. With HASH_FAR_END,
//        their edge index is replaced by the node that it leads to.
// Costs: 6 B read for each edge, its half twice; 6 B written for each survivor.
//        Bound by bandwidth, or by the hash for each survivor with HASH_FAR_END.

#include "kernels/common/junctions.cl"
#include "kernels/common/scatter.cl"
#include "kernels/rounds/trim.h"

#define MARK_QUADS 6

DEVICE u32 index_in_batch(u32 q) { return 4 * (q * THREADS + thread_index()); }

DEVICE void load_batch(Quad* quads, const Source bucket, u32 start) {
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) load_quad(quads + q, bucket, start + index_in_batch(q));
}

DEVICE void mark_quad(LOCAL u32* nodes, const Quad* loaded, u32 index, u32 size) {
  if (index + 4 <= size) {
    UNROLL
    for (u32 i = 0; i < 4; ++i) mark_node(nodes, half_in(loaded, i));
  } else if (index < size) {
    UNROLL
    for (u32 i = 0; i < 3; ++i) {
      if (index + i < size) mark_node(nodes, half_in(loaded, i));
    }
  }
}

// The first batch is at hand. Of the rest, only the halves are read.
DEVICE void mark_bucket(LOCAL u32* nodes, const Source bucket, const Quad* first_batch) {
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) mark_quad(nodes, first_batch + q, index_in_batch(q), bucket.size);
  NO_UNROLL
  for (u32 start = BATCH; start < bucket.size; start += 4 * MARK_QUADS * THREADS) {
    Quad quads[MARK_QUADS] = {0};
    UNROLL
    for (u32 q = 0; q < MARK_QUADS; ++q) load_halves(quads + q, bucket, start + index_in_batch(q));
    UNROLL
    for (u32 q = 0; q < MARK_QUADS; ++q)
      mark_quad(nodes, quads + q, start + index_in_batch(q), bucket.size);
  }
}

// Which of a thread's entries in this batch go on to the cells.
DEVICE void choose(bool* chosen, LOCAL const u32* nodes, const Quad* quads, u32 remaining) {
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    const u32 low = low_bits(half_in(quads + i / 4, i % 4), LOW_BITS);
    chosen[i] = leads_on(nodes, low) & (index_in_batch(i / 4) + i % 4 < remaining);
  }
}

DEVICE Parcel parcel_of(u32 fine, u32 low, u32 far, bool chosen) {
  const Parcel parcel = {cell_entry(far, fine << LOW_BITS | low), line_of(far), chosen};
  return parcel;
}

DEVICE void scatter_batch(const Sink* sink, u32 fine, const Quad* quads, const bool* chosen) {
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) {
    Parcel parcels[4];
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      parcels[i] = parcel_of(fine, half_in(quads + q, i), quads[q].words[i], chosen[4 * q + i]);
    }
    scatter(sink, parcels, 4);
  }
}

DEVICE void queue_batch(LOCAL Queue* queue, u32 hashed, const Quad* quads, const bool* chosen) {
  u32 count = 0;
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) count += chosen[i];
  u32 at = local_claim(&queue->arrivals, count) - hashed;
  UNROLL
  for (u32 i = 0; i < 4 * QUADS; ++i) {
    if (chosen[i]) queue->edges[at] = quads[i / 4].words[i % 4];
    if (chosen[i]) queue->lows[at] = half_in(quads + i / 4, i % 4);
    at += chosen[i];
  }
}

// Returns how many edges it took from the queue.
DEVICE u32 hash_queue(const Sink* sink, u32 fine, LOCAL const Queue* queue, u32 hashed, Keys keys,
                      u32 side) {
  sync_group();
  const u32 waiting = queue->arrivals - hashed;
  NO_UNROLL
  for (u32 at = thread_index(); at < waiting; at += THREADS) {
    const Parcel parcel =
        parcel_of(fine, queue->lows[at], node_of(keys, queue->edges[at], side), true);
    scatter(sink, &parcel, 1);
  }
  return waiting;
}

KERNEL void trim(STEP_PARAMETERS(GridStep)) {
  SHARED(TrimMemory, memory);
  if (thread_index() == 0) memory->queue.arrivals = 0;
  const bool wanted = open_rings(&memory->rings, abandoned_id, graph_id);
  const Arena arena = STEP_ARENA;
  const u32 line = step.first_line + (group_index() >> step.spread_bits);
  const u32 buckets = FINES >> step.spread_bits;
  const u32 first_fine = low_bits(group_index(), step.spread_bits) * buckets;
  const u32 end_fine = first_fine + (wanted ? buckets : 1);
  Sink sink = {&memory->rings, arena, step.out, line, 0};
  u32 hashed = 0;

  // Loads run a step ahead: the next batch, of this bucket or the next, arrives during a flush.
  Source bucket = open_bucket(arena, step.in, line, first_fine);
  if (!wanted) bucket.size = 0;
  Quad quads[QUADS] = {0};
  load_batch(quads, bucket, 0);
  u32 fine = first_fine;
  do {
    Source next = open_bucket(arena, step.in, line, min(fine + 1, end_fine - 1));
    if (fine + 1 == end_fine) next.size = 0;
    if (thread_index() == 0) count_dropped(arena, bucket.overflow);
    clear_shared(memory->nodes, BITMAP_WORDS);
    sync_group();
    mark_bucket(memory->nodes, bucket, quads);
    sync_group();

    u32 start = 0;
    do {
      bool chosen[4 * QUADS];
      choose(chosen, memory->nodes, quads, bucket.size - start);
      if (HASH_FAR_END) {
        queue_batch(&memory->queue, hashed, quads, chosen);
      } else {
        scatter_batch(&sink, fine, quads, chosen);
      }
      start = start + BATCH < bucket.size ? start + BATCH : 0;
      if (start == 0) bucket = next;
      load_batch(quads, bucket, start);
      if (HASH_FAR_END)
        hashed += hash_queue(&sink, fine, &memory->queue, hashed, keys, side_of(step.round + 1));
      flush(&sink);
    } while (start != 0);
  } while (++fine < end_fine);
  drain(&sink);
}
