// judge: tells of each note whether its node has a partner (node ^ 1). Exact.
// Work:  one group for each mailbox.
// In:    envelopes.
// Out:   replies. The places that an envelope lacks are told yes.
// Costs: the envelopes read twice, about 7 B for each edge. Bound by bandwidth.

#include "kernels/openings/posted/mail.cl"

#define DEPTH 4  // loads that a thread has in flight

typedef struct {
  u32 nodes[BITMAP_WORDS];
} JudgeMemory;

DEVICE void load_quarters(uint4* quarters, GLOBAL const uint4* envelopes, u32 first, u32 end) {
  const uint4 empty = {0, 0, 0, 0};
  UNROLL
  for (u32 i = 0; i < DEPTH; ++i) {
    quarters[i] = first + i * THREADS < end ? envelopes[first + i * THREADS] : empty;
  }
}

DEVICE u32 note_in(const uint4 quarter, u32 i) {
  const u32 lows = i < 2 ? quarter.x : i < 4 ? quarter.y : quarter.z;
  const u32 tops = quarter.w >> i % 2 * 4 & 0x0f0f0f;
  return pick_bytes(lows, tops, 0x7410 + 0x100 * (i / 2) + 0x22 * (i % 2));
}

DEVICE LOCAL u32* word_for(LOCAL JudgeMemory* memory, u32 note) {
  return memory->nodes + (note / 32 - FIRST_NOTE / 32);
}

DEVICE void mark_quarter(LOCAL JudgeMemory* memory, const uint4 quarter) {
  UNROLL
  for (u32 i = 0; i < 6; ++i) {
    const u32 note = note_in(quarter, i);
    if (note >= FIRST_NOTE) local_or(word_for(memory, note), 1u << note % 32);
  }
}

DEVICE u32 reply_to(LOCAL JudgeMemory* memory, const uint4 quarter) {
  u32 reply = 0xc0;
  UNROLL
  for (u32 i = 0; i < 6; ++i) {
    const u32 note = max(note_in(quarter, i), FIRST_NOTE);
    reply += (*word_for(memory, note) >> (note ^ 1) % 32 & 1) << i;
  }
  return reply;
}

KERNEL void judge(STEP_PARAMETERS(PostedStep)) {
  SHARED(JudgeMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 end = *abandoned_ticket == ticket ? 0 : 4 * numbers_in_use(arena, step);
  GLOBAL const uint4* const envelopes = envelopes_to(arena, step, group_index());
  GLOBAL u8* const replies = (GLOBAL u8*)replies_from(arena, step, group_index());
  clear_shared(memory->nodes, BITMAP_WORDS);
  sync_group();

  uint4 quarters[DEPTH];
  u32 first = thread_index();
  NO_UNROLL
  for (; first < end; first += DEPTH * THREADS) {
    load_quarters(quarters, envelopes, first, end);
    UNROLL
    for (u32 i = 0; i < DEPTH; ++i) mark_quarter(memory, quarters[i]);
  }
  sync_group();

  // Backwards, so that it starts with what is still in the cache.
  NO_UNROLL
  while (first > thread_index()) {
    first -= DEPTH * THREADS;
    load_quarters(quarters, envelopes, first, end);
    UNROLL
    for (u32 i = 0; i < DEPTH; ++i) {
      if (first + i * THREADS < end) replies[first + i * THREADS] = reply_to(memory, quarters[i]);
    }
  }
}
