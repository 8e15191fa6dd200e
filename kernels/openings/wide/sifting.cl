// A whole round in one kernel, for lines whose nodes fit a filter in shared memory. Each group
// takes line after line, and each warp a run of its cells, one at a time. It reads them once to
// mark their nodes, and again to sift their edges.

#include "kernels/openings/wide/bitmap.cl"
#include "kernels/openings/wide/sifting.h"

#define DEPTH 8  // loads that a thread has in flight
#define WARPS (THREADS / WARP)

// One warp's cells.
typedef struct {
  LOCAL u32* filter;
  Arena arena;
  u32 line;
  u32 origin;  // of the filter
  u32 round;
  u32 first_column;
  u32 end_column;
} Run;

// The kernel supplies these. All threads call the first between marking and sifting. The second
// tells whether an entry lives on, and may change it.
DEVICE void finish_marks(const Run* run, const struct WideStep step);
DEVICE bool passes(const Run* run, Entry* entry, bool exists);

DEVICE u32 count_in(const Run* run, const Grid grid, u32 column) {
  return column < run->end_column ? *count_at(run->arena, grid, run->line, column) : 0;
}

// Gives this thread every WARP-th entry from `start` on, and harmless ones past `size`.
DEVICE void load_chunk(Entry* entries, const Run* run, const Bucket cell, u32 start, u32 size,
                       bool with_halves) {
  GLOBAL const u32* const words = cell.words + (start + index_in_warp());
  GLOBAL const u16* const halves = cell.halves + (start + index_in_warp());
  const int left = size - start - index_in_warp();
  const u32 own_word = FILTER_WORDS > 2 * WARP ? index_in_warp() : 0;  // so that no two take turns
  UNROLL
  for (int i = 0; i < DEPTH; ++i) {
    entries[i] = cell_entry(run->origin + 32 * own_word, 0);
    if (i * WARP < left) entries[i].word = words[i * WARP];
    if (i * WARP < left && with_halves) entries[i].half_word = halves[i * WARP];
  }
}

DEVICE void mark_cell(const Run* run, const Bucket cell, u32 size) {
  NO_UNROLL
  for (u32 start = 0; start < size; start += DEPTH * WARP) {
    Entry entries[DEPTH];
    load_chunk(entries, run, cell, start, size, false);
    const int left = size - start - index_in_warp();
    UNROLL
    for (int i = 0; i < DEPTH; ++i) {
      if (i % 2 == 0 && start + i * WARP >= size) break;
      const u32 node = near_offset_of(entries[i]);
      local_or(run->filter + word_for(node, run->origin), i * WARP < left ? 1u << node % 32 : 0);
    }
  }
}

// Appends the cell's survivors to the `kept` entries of `out`, and returns how many that makes.
DEVICE u32 sift_cell(const Run* run, const Bucket cell, u32 size, const Bucket out, u32 kept) {
  NO_UNROLL
  for (u32 start = 0; start < size; start += DEPTH * WARP) {
    Entry entries[DEPTH];
    load_chunk(entries, run, cell, start, size, true);
    const int left = size - start - index_in_warp();
    sync_warp();  // `out` may be this very cell
    UNROLL
    for (int i = 0; i < DEPTH; ++i) {
      if (i % 2 == 0 && start + i * WARP >= size) break;
      const bool lives = passes(run, entries + i, i * WARP < left);
      const Votes living = warp_vote(lives);
      const u32 slot = kept + living.earlier;
      kept += living.all;
      store_if(lives & (slot < out.capacity), out, slot, turned(entries[i]));
    }
  }
  return kept;
}

DEVICE void mark_run(const Run* run, const Grid in) {
  u32 next = count_in(run, in, run->first_column), entering = 0;
  NO_UNROLL
  for (u32 column = run->first_column; column < run->end_column; ++column) {
    const u32 count = warp_uniform(next);
    next = count_in(run, in, column + 1);
    if (count > in.capacity && index_in_warp() == 0) count_dropped(run->arena, count - in.capacity);
    mark_cell(run, bucket_at(run->arena, in, run->line, column), min(count, in.capacity));
    entering += count;
  }
  if (index_in_warp() == 0) count_entering(run->arena, run->round, entering);
}

DEVICE void sift_run(const Run* run, const Grid in, const Grid out, u32 merged) {
  u32 column = run->first_column, next = count_in(run, in, column);
  NO_UNROLL
  for (u32 to = column / merged; column < run->end_column; ++to) {
    const Bucket target = bucket_at(run->arena, out, run->line, to);
    u32 kept = 0;
    NO_UNROLL
    for (const u32 end = column + merged; column < end; ++column) {
      const u32 size = min(warp_uniform(next), in.capacity);
      next = count_in(run, in, column + 1);
      kept = sift_cell(run, bucket_at(run->arena, in, run->line, column), size, target, kept);
    }
    if (index_in_warp() == 0) *count_at(run->arena, out, run->line, to) = kept;
  }
}

DEVICE void sift_lines(LOCAL SieveMemory* memory, const Arena arena, const struct WideStep step,
                       GLOBAL const volatile u32* abandoned_id, u32 graph_id) {
  const u32 cells = (step.columns / step.merged + WARPS - 1) / WARPS * step.merged;
  Run run = {memory->filter, arena, group_index(), 0, step.round};
  run.first_column = warp_uniform(warp_index()) * cells;
  bool wanted;
  do {
    if (thread_index() == 0) memory->abandoned = *abandoned_id == graph_id;
    clear_shared(memory->filter, FILTER_WORDS);
    sync_group();
    wanted = !memory->abandoned;
    run.origin = origin_of(run.line % CUTS, CUTS);
    run.end_column = wanted ? min(run.first_column + cells, step.columns) : 0;
    mark_run(&run, step.in);
    sync_group();
    finish_marks(&run, step);
    sift_run(&run, step.in, step.out, step.merged);
    sync_group();
    run.line += group_count();
  } while ((run.line < step.lines) & wanted);
}
