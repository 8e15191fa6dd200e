// deposit: for a round in slices, takes the edges that have died out of the bitmap of live ones.
// Work:  one group for each page. A team of threads takes its octets from one list at a time.
// In:    lists, as collect has tagged them.
// Out:   the live edges and, if SLICED, those that the round's later slices have yet to judge.
// Costs: 2.2 B read for each edge, and the bitmaps read and written. Bound by bandwidth.

#include "kernels/openings/posted/lists.cl"
#include "kernels/openings/posted/deposit.h"

#define TEAM 8

DEVICE void deposit_octet(LOCAL DepositMemory* memory, const Octet octet, u32 deaths) {
  UNROLL
  for (u32 i = 0; i < 8; ++i) {
    const u32 entry = low_of(entry_of(octet, i)), bit = 1u << entry % 32;
    const bool is_dead = (deaths >> i & 1) & !is_filler(octet, i, 0);
    local_or(memory->dead + entry / 32, is_dead ? bit : 0);
    if (SLICED) local_or(memory->judged + entry / 32, bit);
  }
}

DEVICE void deposit_line(LOCAL DepositMemory* memory, const Arena arena, const Lists lists,
                         u32 line) {
  const u32 page = group_index(), list = page / lists.segment_pages * lists.stride;
  const u32 first = page % lists.segment_pages == 0 ? 0 : ends_of(arena, lists, page - 1)[line];
  const u32 end = ends_of(arena, lists, page)[line];
  const Line in = line_at(arena, lists, line);
  NO_UNROLL
  for (u32 i = first + thread_index() % TEAM; i < end; i += TEAM) {
    deposit_octet(memory, in.octets[list + i], in.tags[list + i]);
  }
}

KERNEL void deposit(STEP_PARAMETERS(DepositStep)) {
  SHARED(DepositMemory, memory);
  const Arena arena = STEP_ARENA;
  const bool abandoned = was_abandoned(abandoned_id, graph_id);
  clear_shared(memory->dead, (1 + SLICED) * BITMAP_WORDS);
  if (sync_group_to_leave(abandoned)) return;
  NO_UNROLL
  for (u32 i = thread_index() / TEAM; i < (abandoned ? 0 : step.lists.lines); i += THREADS / TEAM) {
    deposit_line(memory, arena, step.lists, step.lists.first_line + i);
  }
  sync_group();

  GLOBAL u32* const alive = bits_of(arena, step.alive_offset, group_index());
  GLOBAL u32* const unjudged = bits_of(arena, step.unjudged_offset, group_index());
  const bool is_first_slice = step.lists.first_line == 0;
  for (u32 word = thread_index(); word < PAGE_WORDS; word += THREADS) {
    const u32 before = is_first_slice && step.round == 1 ? ~0u : alive[word];
    alive[word] = before & ~memory->dead[word];
    if (SLICED) unjudged[word] = (is_first_slice ? before : unjudged[word]) & ~memory->judged[word];
  }
}
