// split: sorts the cells of each line into fine buckets, small enough for an exact node bitmap.
// Work:  2^spread_bits groups share a line. Teams of threads take short chunks from cell after cell
//        in shuffled order, so that a fine bucket's far lines are well mixed when trim scatters it.
// In:    cells.
// Out:   fine buckets with the same edges.
// Costs: 6 B read and 6 B written for each edge.

#include "kernels/common/scatter.cl"
#include "kernels/rounds/split.h"

#define TEAM (FINES > 8 ? FINES / 8 : 1)
#define TEAMS (THREADS / TEAM)
#define CHUNK (4 * TEAM)

// A thread's quad of one chunk.
typedef struct {
  Quad loaded;
  u32 column;
  u32 entries;
} Piece;

// Chunks are numbered in laps of all cells, each lap in another order. Cells keep some order from
// earlier rounds, so each starts at another depth: a batch then spreads evenly over the rings.
DEVICE void load_piece(Piece* piece, LOCAL const SplitMemory* memory, const Arena arena,
                       const Grid cells, u32 line, u32 laps, u32 chunk, u32 end) {
  const u32 lap = chunk / LINES, shuffle = lap * 0x9e3779b1;
  const u32 column = (chunk * (shuffle >> 24 | 1) + (shuffle >> 16)) % LINES;
  const u32 turned = lap + column * laps / LINES, depth = min(turned, turned - laps);
  const u32 index = depth * CHUNK + thread_index() % TEAM * 4;
  const Source cell = {bucket_at(arena, cells, line, column), memory->packed[column],
                       chunk < end ? memory->size[column] : 0, 0};
  piece->column = column;
  piece->entries = cell.size - min(index, cell.size);
  load_quad(&piece->loaded, cell, index);
}

DEVICE void scatter_piece(const Sink* sink, const Piece* piece) {
  Parcel parcels[4];
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const Entry in = entry_in(&piece->loaded, i);
    const u32 near = near_offset_of(in);
    const Parcel parcel = {
        {piece->column << OFFSET_BITS | far_offset_of(in), low_bits(near, LOW_BITS)},
        near >> LOW_BITS,
        i < piece->entries};
    parcels[i] = parcel;
  }
  scatter(sink, parcels, 4);
}

KERNEL void split(STEP_PARAMETERS(GridStep)) {
  SHARED(SplitMemory, memory);
  if (thread_index() == 0) memory->largest = 0;
  const bool wanted = open_rings(&memory->rings, abandoned_id, graph_id);
  const Arena arena = STEP_ARENA;
  const Grid cells = step.in;
  const u32 line = step.first_line + (group_index() >> step.spread_bits);
  const u32 writer = low_bits(group_index(), step.spread_bits);
  Sink sink = {&memory->rings, arena, step.out, line, 0};
  NO_UNROLL
  for (u32 column = thread_index(); column < LINES; column += THREADS) {
    const Source cell = open_bucket(arena, cells, line, column);
    memory->packed[column] = cell.packed;
    memory->size[column] = cell.size;
    local_max(&memory->largest, wanted ? cell.size : 0);
    if (writer != 0 || step.counted) continue;
    count_dropped(arena, cell.overflow);
    count_entering(arena, step.round, cell.size);
  }
  sync_group();

  const u32 laps = (memory->largest + CHUNK - 1) / CHUNK,
            chunks = laps * (LINES >> step.spread_bits);
  const u32 first = writer * chunks, end = first + chunks;
  const u32 team = thread_index() / TEAM;
  Piece pieces[QUADS] = {0};
  UNROLL
  for (u32 q = 0; q < QUADS; ++q) {
    load_piece(pieces + q, memory, arena, cells, line, laps, first + q * TEAMS + team, end);
  }
  u32 start = first;
  do {
    UNROLL
    for (u32 q = 0; q < QUADS; ++q) {
      scatter_piece(&sink, pieces + q);
      // Arrives during the flush.
      load_piece(pieces + q, memory, arena, cells, line, laps, start + (QUADS + q) * TEAMS + team,
                 end);
    }
    flush(&sink);
    start += QUADS * TEAMS;
  } while (start < end);
  drain(&sink);
}
