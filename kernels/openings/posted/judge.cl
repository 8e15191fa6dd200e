// judge: tells of each note whether its node lacks a partner. Exact.
// Work:  one group for each fine bucket. Its threads hold all the envelopes in their registers,
//        TURNS octets each, so that they are read only once.
// In:    envelopes and spills.
// Out:   replies.
// Costs: 2.3 B read and 0.15 B written for each edge. Bound by bandwidth.

#include "kernels/common/junctions.cl"
#include "kernels/openings/posted/mail.cl"
#include "kernels/openings/posted/judge.h"

// An empty place marks no bit, which is cheaper than a branch.
DEVICE void mark_octet(LOCAL u32* nodes, const Octet notes) {
  UNROLL
  for (u32 i = 0; i < 8; ++i) {
    const u32 node = low_of(entry_of(notes, i));
    local_or(nodes + node / 32, min(node, 1u) << node % 32);
  }
}

DEVICE u32 reply_to(LOCAL const u32* nodes, const Octet notes) {
  u32 living = 0;
  UNROLL
  for (u32 i = 0; i < 8; i += 2) {
    u32 partners = word_with(notes, i) ^ 0x00010001;
    forget(&partners);  // there are no registers to keep what the marking has worked out
    const u32 one = low_of(partners), other = low_of(partners >> 16);
    living |= (nodes[one / 32] >> one % 32 & 1) << i | (nodes[other / 32] >> other % 32 & 1)
                                                           << (i + 1);
  }
  return ~living;
}

KERNEL void judge(STEP_PARAMETERS(MailStep)) {
  SHARED(JudgeMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 line = step.first_line + group_index() / FINES, fine = group_index() % FINES;
  const bool abandoned = was_abandoned(abandoned_id, graph_id);
  const u32 octets = abandoned ? 0 : step.tiles * ENVELOPE_OCTETS;
  const Source spills = open_bucket(arena, step.spills, line, fine);
  if (thread_index() == 0) count_dropped(arena, spills.overflow);
  GLOBAL const Octet* const envelopes = envelopes_to(arena, step, line, fine) + thread_index();
  Octet held[TURNS];
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    const Octet empty = {0, 0, 0, 0};
    const bool exists = turn * THREADS + thread_index() < octets;
    held[turn] = exists ? load_passing4(envelopes + turn * THREADS) : empty;
  }
  clear_shared(memory->nodes, NODE_WORDS);
  if (sync_group_to_leave(abandoned)) return;

  NO_UNROLL
  for (u32 i = thread_index(); i < spills.size; i += THREADS) {
    mark_node(memory->nodes, low_of(spills.bucket.halves[i]));
  }
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) mark_octet(memory->nodes, held[turn]);
  sync_group();

  GLOBAL u8* const replies = replies_from(arena, step, line, fine) + thread_index();
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    if (turn * THREADS + thread_index() < octets)
      replies[turn * THREADS] = reply_to(memory->nodes, held[turn]);
  }
  NO_UNROLL
  for (u32 i = thread_index(); i < spills.size; i += THREADS) {
    const u32 reply = spills.bucket.words[i];
    if (!leads_on(memory->nodes, low_of(spills.bucket.halves[i])))
      global_add(spill_replies_of(arena, step, line) + reply / 32, 1u << reply % 32);
  }
}
