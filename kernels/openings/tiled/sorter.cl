// Sorts a tile of edges, which a group holds in its registers, into BINS buckets.
//
// All groups append to the same buckets, a run of entries at a time. So few sectors are ever half
// written, and the smallest cache completes them. The staging area may be too small for a tile, so
// the bins go through it in windows of WINDOW_BINS:
//
//   each edge adds 1 to its count;   then for each window   open_window, stage_edges, send_window

#include "kernels/openings/tiled/cuts.cl"
#include "kernels/openings/tiled/sorter.h"

#define THREAD_BINS ((WINDOW_BINS + THREADS - 1) / THREADS)

// A bin's count is in the low half of its word. While its window is open, the high half is
// OPEN + its next place in the staging area. As a signed number, that is less than any shut bin's
// word, so one comparison tells whether an edge has a place.
#define OPEN 0x8000u

// An entry with its bin:   word,   bin << 16 | half.
typedef uint2 Binned;

// Bin `bin` feeds bucket (line, bin).
typedef struct {
  LOCAL Sorter* sorter;
  Arena arena;
  Grid grid;
  u32 line;
  u32 sent;  // in the earlier windows of this tile
} Outlet;

typedef struct {
  u32 first_bin;
  u32 bins;
  u32 edges;
  // Of this thread's bins. The slots come from device memory, and arrive during the staging.
  u32 places[THREAD_BINS];
  u32 slots[THREAD_BINS];
} Window;

DEVICE Binned binned(Entry entry, u32 bin) {
  const Binned edge = {entry.word, pick_bytes(entry.half_word, bin, 0x5410)};
  return edge;
}

DEVICE LOCAL u32* count_for(LOCAL Sorter* sorter, Binned edge) {
  return (LOCAL u32*)((LOCAL u8*)sorter->counts + add_high_half(0, edge.y, 4));
}

// The caller synchronises.
DEVICE void clear_counts(LOCAL Sorter* sorter) { clear_shared(sorter->counts, BINS + 4); }

// Gives each bin a run in the staging area, and one in its bucket. Any order of runs will do. All
// threads call it, once they have synchronised after counting.
DEVICE Window open_window(const Outlet* outlet, u32 first_bin, u32 end_bin) {
  LOCAL Sorter* const sorter = outlet->sorter;
  Window window = {first_bin, min(end_bin - first_bin, WINDOW_BINS)};
  u32 sizes[THREAD_BINS], all = 0;
  UNROLL
  for (u32 i = 0; i < THREAD_BINS; ++i) {
    const u32 bin = i * THREADS + thread_index();
    sizes[i] = bin < window.bins ? sorter->counts[first_bin + bin] & 0xffff : 0;
    all += sizes[i];
  }
  u32 place = local_claim(&sorter->staged, all) - outlet->sent;
  count_dropped(outlet->arena, max(place + all, STAGING) - max(place, STAGING));
  UNROLL
  for (u32 i = 0; i < THREAD_BINS; ++i) {
    const u32 bin = first_bin + i * THREADS + thread_index();
    const u32 fitting = min(place + sizes[i], STAGING) - min(place, STAGING);
    window.places[i] = place;
    if (fitting > 0)
      window.slots[i] =
          global_add(count_at(outlet->arena, outlet->grid, outlet->line, bin), fitting);
    if (sizes[i] > 0) sorter->counts[bin] = (OPEN + place) << 16;
    place += sizes[i];
  }
  sync_group();
  window.edges = sorter->staged - outlet->sent;
  return window;
}

// Takes those of four edges that are chosen, by the low bits, and belong to the window.
DEVICE void stage_edges(LOCAL Sorter* sorter, const Binned* edges, u32 chosen) {
  int words[4];
  UNROLL
  for (u32 i = 0; i < 4; ++i)
    words[i] = (chosen >> i & 1) ? local_add(count_for(sorter, edges[i]), 1 << 16) : 0;
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    LOCAL u8* const place = (LOCAL u8*)sorter->staging + add_high_half(0u - 8 * OPEN, words[i], 8);
    if (words[i] < (int)((OPEN + STAGING) << 16)) *(LOCAL Binned*)place = edges[i];
  }
}

// All threads call it, and then send_window.
DEVICE void close_window(const Outlet* outlet, const Window* window) {
  UNROLL
  for (u32 i = 0; i < THREAD_BINS; ++i) {
    const u32 bin = i * THREADS + thread_index();
    if (bin < WINDOW_BINS) outlet->sorter->shifts[bin] = window->slots[i] - window->places[i];
  }
  sync_group();
}

DEVICE void send_window(Outlet* outlet, const Window* window) {
  LOCAL Sorter* const sorter = outlet->sorter;
  const u32 edges = min(window->edges, STAGING);
  if (WINDOW_BINS < BINS) {
    for (u32 bin = thread_index(); bin < window->bins; bin += THREADS)
      sorter->counts[window->first_bin + bin] = 0;
  }
  Grid grid = outlet->grid;
  grid.column_stride = 1;  // as it always is, and the compiler now knows
  UNROLL_BY(4)
  for (u32 place = thread_index(); place < edges; place += THREADS) {
    const Binned edge = ((LOCAL const Binned*)sorter->staging)[place];
    const u32 bin = edge.y >> 16, slot = sorter->shifts[bin - window->first_bin] + place;
    const Bucket bucket = bucket_at(outlet->arena, grid, outlet->line, bin);
    if (slot >= bucket.capacity) continue;
    store_passing(bucket.words + slot, edge.x);
    store_passing_half(bucket.halves + slot, edge.y);
  }
  outlet->sent += window->edges;
}
