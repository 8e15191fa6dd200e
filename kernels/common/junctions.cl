// When an edge lives, which is all that a round needs to know of the puzzle's family.
//
// A junction is where a cycle passes from one edge to the next. A filter has two bits for it, the
// spots 2j and 2j + 1. An edge marks its spot, and lives if the other one, `spot ^ 1`, is marked.
//
//   Cuckatoo  The junction is a pair of partner nodes, and each of them is a spot.
//   Cuckaroo  The junction is one node. Its edges have the even spot, and the second marks the odd.

#include "kernels/common/prelude.cl"

DEVICE u32 spot_of(u32 node) { return CUCKAROO ? 2 * node : node; }

// `bits` are one spot or, in a Bloom filter, several.
DEVICE void mark_spots(LOCAL u32* word, u32 bits) {
  const u32 before = local_or(word, bits);
  if (CUCKAROO && (before & bits) == bits) local_or(word, bits << 1);
}

// These two are for an exact filter.
DEVICE void mark_node(LOCAL u32* filter, u32 node) {
  mark_spots(filter + spot_of(node) / 32, 1u << spot_of(node) % 32);
}
DEVICE bool leads_on(LOCAL const u32* filter, u32 node) {
  return filter[spot_of(node) / 32] >> (spot_of(node) ^ 1) % 32 & 1;
}
