// Where the tiled opening keeps its edges.
//
// Each line of one side's nodes is divided into cuts, CUTS in all, so small that shared memory has
// a bit for each node of a cut. A cut's bucket holds the edges whose near node lies in it:
//
//   word   far node's low 13 bits | near node's low 19 bits        half   far node's top 16 bits
//
// Cuts end where those top bits change, so a half alone tells which cut an edge goes to next.

#include "kernels/common/buckets.cl"
#include "kernels/openings/tiled/arguments.h"

#define NEAR_BITS 19
#define TOP_BITS (EDGE_BITS < 16 ? EDGE_BITS : 16)
#define UNDER_TOP_BITS (EDGE_BITS - TOP_BITS)

typedef struct TiledStep TiledStep;

// Which of `ranges` equal ranges has the nodes with these top bits.
DEVICE u32 range_of_top(u32 top, u32 ranges) { return top * ranges >> TOP_BITS; }
DEVICE u32 range_of_node(u32 node, u32 ranges) {
  return range_of_top(node >> UNDER_TOP_BITS, ranges);
}
DEVICE u32 first_node_of(u32 range, u32 ranges) {
  return ((range << TOP_BITS) + ranges - 1) / ranges << UNDER_TOP_BITS;
}

DEVICE Entry cut_entry(u32 near, u32 far) {
  const Entry entry = {far << NEAR_BITS | low_bits(near, NEAR_BITS), far >> UNDER_TOP_BITS};
  return entry;
}
DEVICE u32 place_in_cut(u32 word, u32 first_node) { return low_bits(word - first_node, NEAR_BITS); }
DEVICE u32 far_node_of(Entry entry) {
  return entry.half_word << UNDER_TOP_BITS | entry.word >> NEAR_BITS;
}
