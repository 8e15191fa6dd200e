// sieve: drops each edge that meets no other at its near node, by its line's bitmap.
// Work:  each group takes line after line; each warp takes a run of its cells, one at a time.
// In:    cells without loose entries.
// Out:   the survivors turned round: in place, or with every `merged` cells as one in another grid.
// Costs: 4 B read to mark and 6 B to test each edge; 6 B written for each survivor.
//        Bound by bandwidth.

#include "kernels/openings/wide/sifting.cl"

DEVICE void finish_marks(const Run* run, const struct WideStep step) {}

DEVICE bool passes(const Run* run, Entry* entry, bool exists) {
  const u32 node = near_offset_of(*entry);
  return (run->filter[word_for(node, run->origin)] >> (node ^ 1) % 32 & 1) & exists;
}

KERNEL void sieve(STEP_PARAMETERS(WideStep)) {
  SHARED(SieveMemory, memory);
  const Arena arena = STEP_ARENA;
  sift_lines(memory, arena, step, abandoned_id, graph_id);
}
