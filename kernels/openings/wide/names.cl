// How live nodes get names, which are so few that a whole line's fit an exact filter.
//
// Each cut of a line has a table with a word for each word of its filter:   rank << 16 | pairs.
// `pairs` has a bit for each pair of nodes that both have edges. The words are dealt out to the
// names' fine buckets in turn, and `rank` counts the pairs in the same bucket's earlier words. Then
//
//   name = fine bucket << NAME_LOW_BITS | (rank of its pair * CUTS + cut) << 1 | node % 2
//
// Each of the first DOUBLED_WORDS also stands for nodes past the filter's end, so it takes twice
// its ranks: first those of its own nodes, and then the others'.

#include "kernels/openings/wide/bitmap.cl"

#define CUT_WORDS ((int)((1u << OFFSET_BITS) / CUTS / 32) + 3)
#define DOUBLED_WORDS (CUT_WORDS > FILTER_WORDS ? CUT_WORDS - FILTER_WORDS : 0)

DEVICE GLOBAL u32* table_of(const Arena arena, u64 offset, u32 wide_line) {
  return block_at(arena, offset, wide_line, 4 * FILTER_WORDS);
}

// The upper eight pairs go between the lower eight.
DEVICE u32 live_pairs_in(u32 marks) {
  const u32 even = marks & marks >> 1 & 0x55555555;
  return low_bits(even | even >> 15, 16);
}
DEVICE u32 place_in_pairs(u32 node) { return (node & 14) | (node >> 4 & 1); }
DEVICE u32 even_node_at(u32 place) { return (place & 14) | (place & 1) << 4; }

DEVICE u32 pairs_in(u32 table_word) { return ones_in(low_bits(table_word, 16)); }
