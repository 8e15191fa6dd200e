// What the kernels of a posted round hand each other. docs/solver.md tells the story.
//
// The nodes are cut into SLICES, and a slice into MAILBOXES. The edges are cut into routes, and a
// route into rows of WALKERS words of 32 edges. Each walker goes down its own column of words.
//
//   label      four bits for each edge: a code for its node's slice, or 0 if it is dead
//   pace       a walker's move to its next edge of the slice, or past a word that has none
//   tile       the next PACES paces of all of a route's walkers
//   note       a node's offset in its mailbox, plus FIRST_NOTE: 20 bits
//   envelope   64 B for one mailbox from one tile, with ENVELOPE_NOTES places for notes
//   receipt    mailbox << 5 | place,   for each pace
//   reply      for each envelope, a bit for each place: whether its node has a partner
//   verdict    for each walker and tile, a bit for each pace: whether its edge lives on
//
// An envelope is four quarters, and place p is note p / 4 of quarter p % 4. A quarter has the low
// 16 bits of its six notes, then their top 4 bits, which are 0 for an empty place. A reply has a
// byte for each quarter.

#include "kernels/common/step.cl"
#include "kernels/openings/posted/arguments.h"

#define WORDS (1u << (EDGE_BITS - 5))
#define PACES (4 * QUADS)
#define LAST_PLACE 31u  // stands for all places that an envelope lacks
#define FIRST_NOTE 0x10000u

// The four bits of 32 labels lie in four words, as BANKS of DIGITS words. A slice's code is in one
// bank, so that few slices need few loads.
#define BANKS (4 / DIGITS)
#define BANK_SLICES ((1u << DIGITS) - 1)

typedef struct PostedStep PostedStep;

typedef struct __attribute__((aligned(4 * DIGITS))) {
  u32 digits[DIGITS];
} Labels;

DEVICE u32 bank_of(u32 slice) { return slice / BANK_SLICES; }
DEVICE u32 code_of(u32 slice) { return slice % BANK_SLICES + 1; }

// Which of the 32 edges belong to the slice.
DEVICE u32 members_of(const Labels labels, u32 slice) {
  if (DIGITS == 1) return labels.digits[0];
  u32 members = ~0u;
  UNROLL
  for (u32 i = 0; i < DIGITS; ++i) members &= labels.digits[i] ^ (code_of(slice) >> i & 1) - 1;
  return members;
}

DEVICE u32 first_word_of(const PostedStep step, u32 route) { return route * step.rows * WALKERS; }
DEVICE u32 words_in(const PostedStep step, u32 route) {
  return min(step.rows * WALKERS, WORDS - first_word_of(step, route));
}

DEVICE GLOBAL u32* alive_word(const Arena arena, const PostedStep step, u32 word) {
  return alive_in(arena, step.alive, line_of(32 * word)) + offset_of(32 * word) / 32;
}

DEVICE GLOBAL Labels* labels_of(const Arena arena, const PostedStep step, u32 route, u32 bank) {
  const u32 words = step.rows * WALKERS, bytes = 16 * (words + kSpareRows * WALKERS);
  return (GLOBAL Labels*)block_at(arena, step.labels, route, bytes) + bank * words;
}

// The routes take turns, so that groups that run side by side write side by side.
DEVICE u32 number_of(const PostedStep step, u32 route, u32 tile) {
  return tile * step.routes + route;
}
DEVICE u32 numbers_in_use(const Arena arena, const PostedStep step) {
  return arena.counts[step.busy_tiles] * step.routes;
}
DEVICE u32 number_room(const PostedStep step) {
  return (step.tiles * step.routes + BUNDLE - 1) / BUNDLE * BUNDLE;
}

// As quarters, by the tile's number.
DEVICE GLOBAL uint4* envelopes_to(const Arena arena, const PostedStep step, u32 mailbox) {
  return (GLOBAL uint4*)block_at(arena, step.envelopes, mailbox, 64 * number_room(step));
}

DEVICE GLOBAL u32* replies_from(const Arena arena, const PostedStep step, u32 mailbox) {
  return block_at(arena, step.replies, mailbox, 4 * number_room(step));
}

// Four to a vector, by quad and then by walker.
DEVICE GLOBAL uint2* receipts_of(const Arena arena, const PostedStep step, u32 number) {
  return (GLOBAL uint2*)block_at(arena, step.receipts, number, 2 * PACES * WALKERS);
}

// By tile and then by walker.
DEVICE GLOBAL u32* verdicts_of(const Arena arena, const PostedStep step, u32 route, u32 slice) {
  return block_at(arena, step.verdicts, route * SLICES + slice, 4 * step.tiles * WALKERS);
}
