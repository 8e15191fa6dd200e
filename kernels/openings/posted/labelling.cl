// Labels tell each slice its own edges, so that it hashes no others.

#include "kernels/openings/posted/mail.cl"

// The label of an edge with this node. The table is a constant.
DEVICE u32 label_for(u32 node) {
  if (DIGITS == 1) return 1u << range_of(node, SLICES);
  u64 table = 0;
  UNROLL
  for (u32 slice = 0; slice < SLICES; ++slice) {
    table |= (u64)(code_of(slice) << DIGITS * bank_of(slice)) << 4 * slice;
  }
  return (u32)(table >> 4 * range_of(node, SLICES)) & 15;
}

// `nibbles` has the labels of edges `first`, `first + 4`, ... of a word.
DEVICE void add_labels(u32* digits, u32 nibbles, u32 first) {
  UNROLL
  for (u32 i = 0; i < 4; ++i) digits[i] |= (nibbles >> i & 0x11111111) << first;
}

DEVICE void store_labels(const Arena arena, const PostedStep step, const u32* digits) {
  const u32 route = group_index() / (step.rows * (WALKERS / THREADS));
  UNROLL
  for (u32 bank = 0; bank < BANKS; ++bank) {
    Labels labels;
    UNROLL
    for (u32 i = 0; i < DIGITS; ++i) labels.digits[i] = digits[bank * DIGITS + i];
    labels_of(arena, step, route, bank)[global_index() - first_word_of(step, route)] = labels;
  }
}
