// label_all: labels every edge by its U node.
// Work:  one thread for each word of edges.
// Costs: one hash and half a byte written for each edge. Bound by hashing.

#include "kernels/openings/posted/labelling.cl"

KERNEL void label_all(STEP_PARAMETERS(PostedStep)) {
  if (*abandoned_ticket == ticket) return;
  const Arena arena = STEP_ARENA;
  u32 digits[4] = {0};
  NO_UNROLL
  for (u32 first = 0; first < 4; ++first) {
    u32 nibbles = 0;
    UNROLL
    for (u32 i = 0; i < 8; ++i) {
      nibbles += label_for(node_of(keys, 32 * global_index() + 4 * i + first, 0)) << 4 * i;
    }
    add_labels(digits, nibbles, first);
  }
  store_labels(arena, step, digits);
}
