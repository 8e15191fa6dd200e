// What post, judge and collect hand each other. docs/solver.md tells the story.
//
//   tile      a run of a line's places for octets, which one group posts
//   note      a node's low bits, which tell it apart within its fine bucket
//   envelope  PLACES notes from one tile to one fine bucket; an empty place holds 0
//   spill     a note that is 0, or finds its envelope full. It goes singly, to a bucket of spills
//   receipt   the number of an entry's place among all envelopes of its tile, and then its spills
//   reply     a bit for each of those places, set if its node has no partner

#include "kernels/common/buckets.cl"
#include "kernels/openings/posted/lists.cl"

#define FIRST_SPILL (FINES * PLACES)  // as a receipt
#define ENVELOPE_OCTETS (PLACES / 8)

typedef struct MailStep MailStep;

DEVICE u32 bundles_in(const MailStep step) { return (step.tiles + BUNDLE - 1) / BUNDLE; }

DEVICE u32 bucket_number(const MailStep step, u32 line, u32 fine) {
  return (line - step.first_line) * FINES + fine;
}

// These three go by tile.
DEVICE GLOBAL Octet* envelopes_to(const Arena arena, const MailStep step, u32 line, u32 fine) {
  return (GLOBAL Octet*)block_at(arena, step.envelopes_offset, bucket_number(step, line, fine),
                                 2 * PLACES * step.tiles);
}
DEVICE GLOBAL u8* replies_from(const Arena arena, const MailStep step, u32 line, u32 fine) {
  return (GLOBAL u8*)block_at(arena, step.replies_offset, bucket_number(step, line, fine),
                              PLACES / 8 * BUNDLE * bundles_in(step));
}
DEVICE GLOBAL u32* spill_replies_of(const Arena arena, const MailStep step, u32 line) {
  return block_at(arena, step.spill_replies_offset, line - step.first_line,
                  SPILLS / 8 * BUNDLE * bundles_in(step));
}

// By the line's places.
DEVICE GLOBAL Octet* receipts_of(const Arena arena, const MailStep step, u32 line) {
  return (GLOBAL Octet*)block_at(arena, step.receipts_offset, line - step.first_line,
                                 16 * places_in(step.lists));
}
