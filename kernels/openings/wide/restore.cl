// restore_nodes: replaces the names on one side by their nodes.
// Work:  one thread for each survivor.
// In:    the survivors, and the tables of names.
// Out:   the survivors.
// Costs: a dozen random sectors read for each survivor. Bound by latency.

#include "kernels/openings/wide/names.cl"

#define NAME_OFFSET_BITS (NAME_EDGE_BITS - LINE_BITS)

// The last of a fine bucket's words that starts at or before `rank`.
DEVICE u32 word_with(GLOBAL const u32* table, u32 fine, u32 rank) {
  u32 word = fine;
  for (u32 stride = 1u << highest_one(FILTER_WORDS); stride >= NAME_FINES; stride /= 2) {
    if (word + stride < FILTER_WORDS && table[word + stride] >> 16 <= rank) word += stride;
  }
  return word;
}

DEVICE u32 place_of_nth(u32 pairs, u32 nth) {
  for (u32 place = 0; place < 15; ++place) {
    if (ones_in(low_bits(pairs, place + 1)) > nth) return place;
  }
  return 15;
}

DEVICE u32 node_named(const Arena arena, u64 tables, u32 name) {
  const u32 line = name >> NAME_OFFSET_BITS & (LINES - 1);
  const u32 pair = low_bits(name, NAME_LOW_BITS) / 2, cut = pair % CUTS, rank = pair / CUTS;
  GLOBAL const u32* const table = table_of(arena, tables, line * CUTS + cut);
  const u32 word = word_with(table, (name >> NAME_LOW_BITS) % NAME_FINES, rank);
  const u32 found = table[word], nth = rank - (found >> 16);
  const bool past_end = nth >= pairs_in(found);
  const u32 place = place_of_nth(found, past_end ? nth - pairs_in(found) : nth);
  const u32 first = origin_of(cut, CUTS) + 32 * (past_end ? FILTER_WORDS + word : word);
  return line << OFFSET_BITS | (first + even_node_at(place) + name % 2);
}

KERNEL void restore_nodes(STEP_PARAMETERS(WideStep)) {
  const Arena arena = STEP_ARENA;
  if (global_index() >= min(counts[kTallySurvivors], step.out.capacity)) return;
  GLOBAL u32* const end = (GLOBAL u32*)(survivors + global_index()) + step.side;
  *end = node_named(arena, step.names_offset, *end);
}
