// rename_nodes: a sieve that also replaces each survivor's near node by its name.
// Work:  as sieve.
// In:    cells of wide lines.
// Out:   as sieve, and each line's table of names.
// Costs: as sieve, and 4 B written for each word of the filter. Bound by bandwidth.

#include "kernels/openings/wide/names.cl"
#include "kernels/openings/wide/sifting.cl"

#define MOST_RANK 0xffffu  // which is too large for any name

DEVICE void rank_fine_bucket(LOCAL u32* filter, u32 fine) {
  u32 rank = 0;
  UNROLL_BY(8)
  for (u32 word = fine; word < FILTER_WORDS; word += NAME_FINES) {
    const u32 pairs = live_pairs_in(filter[word]);
    filter[word] = min(rank, MOST_RANK) << 16 | pairs;
    rank += ones_in(pairs) << ((int)word < DOUBLED_WORDS);
  }
}

// Turns the filter into the table.
DEVICE void finish_marks(const Run* run, const struct WideStep step) {
  NO_UNROLL
  for (u32 fine = thread_index(); fine < NAME_FINES; fine += THREADS) {
    rank_fine_bucket(run->filter, fine);
  }
  sync_group();
  GLOBAL uint4* const table = (GLOBAL uint4*)table_of(run->arena, step.names_offset, run->line);
  NO_UNROLL
  for (u32 i = thread_index(); i < FILTER_WORDS / 4; i += THREADS) {
    store_passing4(table + i, ((LOCAL uint4*)run->filter)[i]);
  }
}

DEVICE bool passes(const Run* run, Entry* entry, bool exists) {
  const u32 node = near_offset_of(*entry), word = word_for(node, run->origin);
  const u32 found = run->filter[word], up_to_here = found << (31 - place_in_pairs(node));
  const bool past_end = DOUBLED_WORDS > 0 && node - run->origin >= 32 * FILTER_WORDS;
  const u32 rank = (found >> 16) + ones_in(up_to_here) - 1 + (past_end ? pairs_in(found) : 0);
  const u32 low = 2 * (rank * CUTS + run->line % CUTS) + node % 2;
  const bool lives = (up_to_here >> 31) & exists, named = low < 1u << NAME_LOW_BITS;
  count_dropped(run->arena, lives & !named);
  entry->word = pick_bytes(word % NAME_FINES << NAME_LOW_BITS | low, entry->word, 0x2104);
  return lives & named;
}

KERNEL void rename_nodes(STEP_PARAMETERS(WideStep)) {
  SHARED(SieveMemory, memory);
  const Arena arena = STEP_ARENA;
  sift_lines(memory, arena, step, abandoned_id, graph_id);
}
