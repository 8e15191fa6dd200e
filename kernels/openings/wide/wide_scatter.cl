// Scatters a group's entries to all WIDE_LINES cells of its line at once. The cells are its alone.
//
// The rings fill shared memory, and still hold only two packets of 8 each. Device memory is slow
// for so little, so each ring has an owner: a thread that keeps one packet in its registers, and
// stores it together with the next. An entry that finds its ring full waits for the next batch.

#include "kernels/common/buckets.cl"
#include "kernels/openings/wide/arguments.h"
#include "kernels/openings/wide/wide_scatter.h"

#define RING_PACKET 8u
#define OWNED (WIDE_LINES / THREADS)

// A ring's state is   entries held << 16 | the next one's slot in the cell,   which is far smaller.
#define ONE_ENTRY 0x10001u
#define RING_FULL (RING_SLOTS << 16)

typedef struct {
  LOCAL WideRings* rings;
  Arena arena;
  Grid grid;
  u32 line;
  u32 spills_taken;
} WideSink;

// The ends of four edges, of which the first `count` exist.
typedef struct {
  u32 near[4];
  u32 far[4];
  int count;
} Hashed;

// The kernel supplies these: a thread's position in its input, and its next four edges.
typedef struct Feed Feed;
DEVICE Hashed next_quad(Feed* feed);

// Which of `ranges` equal ranges of the nodes has this one. Partners have the same.
DEVICE u32 range_of(u32 node, u32 ranges) {
  const bool parts_no_pair = (ranges & (ranges - 1)) == 0;
  return high_product((parts_no_pair ? node : node | 1) << (32 - EDGE_BITS), ranges);
}

// Empties the rings, and tells every thread alike whether the host still wants this graph.
DEVICE bool open_wide_rings(LOCAL WideRings* rings, GLOBAL const volatile u32* abandoned_id,
                            u32 graph_id) {
  clear_shared(rings->state, WIDE_LINES);
  if (thread_index() == 0) {
    rings->spills = 0;
    rings->abandoned = *abandoned_id == graph_id;
  }
  sync_group();
  return !rings->abandoned;
}

DEVICE void spill(const WideSink* sink, const Parcel parcel) {
  const u32 at = local_add(&sink->rings->spills, 1) - sink->spills_taken;
  if (at >= SPILLS) {
    count_dropped(sink->arena, 1);
    return;
  }
  sink->rings->spill_words[at] = parcel.entry.word;
  sink->rings->spill_tags[at] = parcel.bin << 16 | low_bits(parcel.entry.half_word, 16);
}

// Deals the last batch's spilled entries out to the first threads. All threads call it.
DEVICE Parcel take_spill(WideSink* sink) {
  const u32 waiting = sink->rings->spills - sink->spills_taken;
  sink->spills_taken += waiting;
  const u32 at = thread_index() % SPILLS, tag = sink->rings->spill_tags[at];
  const Parcel parcel = {
      {sink->rings->spill_words[at], tag}, tag >> 16, thread_index() < min(waiting, SPILLS)};
  return parcel;
}

// `count` is a constant, at most 4.
DEVICE void insert(const WideSink* sink, const Parcel* parcels, const u32 count) {
  LOCAL WideRings* const rings = sink->rings;
  u32 state[4], fullest = 0;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    state[i] = local_add(rings->state + parcels[i].bin, parcels[i].chosen ? ONE_ENTRY : 0);
  }
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    const u32 slot = parcels[i].bin * RING_SLOTS + state[i] % RING_SLOTS;
    const bool fits = parcels[i].chosen && state[i] < RING_FULL;
    if (fits) rings->words[slot] = parcels[i].entry.word;
    if (fits) rings->halves[slot] = parcels[i].entry.half_word;
    fullest |= state[i];
  }
  if (fullest < RING_FULL) return;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    if (parcels[i].chosen && state[i] >= RING_FULL) spill(sink, parcels[i]);
  }
}

DEVICE void insert_quad(const WideSink* sink, const Hashed hashed) {
  Parcel parcels[4];
  UNROLL
  for (int i = 0; i < 4; ++i) {
    const Parcel parcel = {cell_entry(hashed.near[i], hashed.far[i]),
                           range_of(hashed.near[i], WIDE_LINES), i < hashed.count};
    parcels[i] = parcel;
  }
  insert(sink, parcels, 4);
}

DEVICE u32 oldest_slot(u32 state) { return low_bits(state - (state >> 16), 16); }

// Takes the packet that starts at `slot` of its cell. `kept` is three vectors.
DEVICE void take_packet(const WideSink* sink, u32 bin, u32 slot, uint4* kept) {
  LOCAL const uint4* const words = (LOCAL uint4*)(sink->rings->words + bin * RING_SLOTS);
  LOCAL const uint4* const halves = (LOCAL uint4*)(sink->rings->halves + bin * RING_SLOTS);
  if (slot % RING_SLOTS == 0) {
    kept[0] = words[0], kept[1] = words[1], kept[2] = halves[0];
  } else if (slot < sink->grid.capacity) {
    const Bucket cell = bucket_at(sink->arena, sink->grid, sink->line, bin);
    GLOBAL uint4* const to_words = (GLOBAL uint4*)(cell.words + slot);
    GLOBAL uint4* const to_halves = (GLOBAL uint4*)(cell.halves + slot);
    to_words[-2] = kept[0], to_words[-1] = kept[1], to_words[0] = words[2], to_words[1] = words[3];
    to_halves[-1] = kept[2], to_halves[0] = halves[1];
  }
}

// Takes a packet from each of this thread's rings that has one.
DEVICE void flush_rings(const WideSink* sink, uint4* kept) {
  UNROLL
  for (u32 i = 0; i < OWNED; ++i) {
    const u32 bin = i * THREADS + thread_index();
    const u32 state = sink->rings->state[bin], oldest = oldest_slot(state);
    if (state < RING_PACKET << 16) continue;
    take_packet(sink, bin, oldest, kept + 3 * i);
    const u32 without_spilled = min(state, RING_SLOTS * ONE_ENTRY + oldest);
    sink->rings->state[bin] = without_spilled - (RING_PACKET << 16);
  }
}

// Stores all that is left, and the cells' counts. All threads call it.
DEVICE void drain_rings(WideSink* sink, uint4* kept) {
  LOCAL u32* const state = sink->rings->state;
  sync_group();
  const Parcel late = take_spill(sink);
  UNROLL
  for (u32 i = 0; i < OWNED; ++i) {
    const u32 bin = i * THREADS + thread_index();
    const u32 oldest = oldest_slot(state[bin]), size = oldest + min(state[bin] >> 16, RING_SLOTS);
    NO_UNROLL
    for (u32 slot = oldest; slot / RING_SLOTS * RING_SLOTS < size; slot += RING_PACKET) {
      take_packet(sink, bin, slot, kept + 3 * i);
    }
    state[bin] = size;
  }
  sync_group_and_device_memory();
  if (late.chosen) {
    const Bucket cell = bucket_at(sink->arena, sink->grid, sink->line, late.bin);
    const u32 slot = local_add(state + late.bin, 1);
    store_if(slot < cell.capacity, cell, slot, late.entry);
  }
  sync_group();
  NO_UNROLL
  for (u32 bin = thread_index(); bin < WIDE_LINES; bin += THREADS) {
    *count_at(sink->arena, sink->grid, sink->line, bin) = state[bin];
  }
  sync_group();
}

// Scatters the feeds' `quads`. All threads call it.
DEVICE void scatter_line(WideSink* sink, Feed* feed, u32 quads) {
  u32 batches = quads / (QUADS * THREADS) + 1;
  const uint4 zero = {0, 0, 0, 0};
  uint4 kept[3 * OWNED];
  UNROLL
  for (u32 i = 0; i < 3 * OWNED; ++i) kept[i] = zero;
  // Half of each scheduler's warps hash while the others flush, which hides the stores.
  const bool flushes_first = thread_index() / 128 % 2;
  do {
    sync_group();
    const Parcel again = take_spill(sink);
    if (flushes_first) flush_rings(sink, kept);
    Hashed first = next_quad(feed);
    UNROLL
    for (u32 i = 0; i < 4; ++i) compute_here(first.near + i);
    if (!flushes_first) flush_rings(sink, kept);
    sync_group();

    if (again.chosen) insert(sink, &again, 1);
    insert_quad(sink, first);
    NO_UNROLL
    for (u32 q = 1; q < QUADS; ++q) insert_quad(sink, next_quad(feed));
  } while (--batches > 0);
  drain_rings(sink, kept);
}
