// collect: looks up each receipt in its envelope's reply.
// Work:  one group for each BUNDLE of tiles, whose replies from one mailbox fill a sector.
// In:    receipts and replies.
// Out:   the slice's verdicts.
// Costs: about 2.4 B for each edge. Bound by bandwidth.

#include "kernels/openings/posted/mail.cl"

typedef struct {
  u32 replies[BUNDLE * MAILBOXES + 1];  // by tile; a pace that found no edge reads one further
} CollectMemory;

DEVICE u32 verdict_for(LOCAL const u32* replies, u32 receipt) {
  return ((LOCAL const u8*)replies)[receipt / 32 * 4 + receipt % 4] >> receipt / 4 % 8 & 1;
}

KERNEL void collect(STEP_PARAMETERS(PostedStep)) {
  SHARED(CollectMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 first = group_index() * BUNDLE;
  const u32 end =
      *abandoned_ticket == ticket ? 0 : min(first + BUNDLE, numbers_in_use(arena, step));
  for (u32 i = thread_index(); i < BUNDLE / 4 * MAILBOXES && first < end; i += THREADS) {
    const u32 mailbox = i / (BUNDLE / 4), tile = i % (BUNDLE / 4) * 4;
    const uint4 four = *(GLOBAL uint4*)(replies_from(arena, step, mailbox) + first + tile);
    LOCAL u32* const to = memory->replies + tile * MAILBOXES + mailbox;
    to[0] = four.x, to[MAILBOXES] = four.y, to[2 * MAILBOXES] = four.z, to[3 * MAILBOXES] = four.w;
  }
  sync_group();

  NO_UNROLL
  for (u32 number = first; number < end; ++number) {
    LOCAL const u32* const replies = memory->replies + (number - first) * MAILBOXES;
    GLOBAL const uint2* const receipts = receipts_of(arena, step, number);
    GLOBAL u32* const verdicts =
        verdicts_of(arena, step, number % step.routes, step.slice) + number / step.routes * WALKERS;
    UNROLL
    for (u32 turn = 0; turn < WALKERS / THREADS; ++turn) {
      const u32 walker = turn * THREADS + thread_index();
      u32 verdict = 0;
      UNROLL
      for (u32 q = 0; q < QUADS; ++q) {
        const uint2 four = receipts[q * WALKERS + walker];
        verdict += verdict_for(replies, four.x & 0xffff) << 4 * q;
        verdict += verdict_for(replies, four.x >> 16) << (4 * q + 1);
        verdict += verdict_for(replies, four.y & 0xffff) << (4 * q + 2);
        verdict += verdict_for(replies, four.y >> 16) << (4 * q + 3);
      }
      verdicts[walker] = verdict;
    }
  }
}
