// collect: looks up each receipt in its tile's replies.
// Work:  one group for each BUNDLE of tiles, whose replies from one fine bucket fill whole sectors.
// In:    receipts and replies.
// Out:   the lists' tags, with a bit for each entry that has died.
// Costs: 2.2 B read and 0.13 B written for each edge. Bound by bandwidth.

#include "kernels/openings/posted/mail.cl"
#include "kernels/openings/posted/collect.h"

// Replies are copied in halves of a word, which is what all sizes of envelope have in common.
#define ENVELOPE_HALVES (PLACES / 16)
#define SPILL_HALVES (SPILLS / 16)
#define TILE_HALVES (FINES * ENVELOPE_HALVES + SPILL_HALVES)

DEVICE void load_replies(LOCAL u16* replies, const Arena arena, const MailStep step, u32 line,
                         u32 first_tile) {
  UNROLL_BY(4)
  for (u32 i = thread_index(); i < FINES * BUNDLE * ENVELOPE_HALVES; i += THREADS) {
    const u32 fine = i / (BUNDLE * ENVELOPE_HALVES), nth = i % (BUNDLE * ENVELOPE_HALVES);
    GLOBAL const u16* const from = (GLOBAL u16*)replies_from(arena, step, line, fine);
    replies[nth / ENVELOPE_HALVES * TILE_HALVES + fine * ENVELOPE_HALVES + nth % ENVELOPE_HALVES] =
        from[first_tile * ENVELOPE_HALVES + nth];
  }
  NO_UNROLL
  for (u32 i = thread_index(); i < BUNDLE * SPILL_HALVES; i += THREADS) {
    GLOBAL const u16* const from = (GLOBAL u16*)spill_replies_of(arena, step, line);
    replies[i / SPILL_HALVES * TILE_HALVES + FIRST_SPILL / 16 + i % SPILL_HALVES] =
        from[first_tile * SPILL_HALVES + i];
  }
}

DEVICE u32 deaths_among(const Octet receipts, LOCAL const u16* replies) {
  u32 deaths = 0;
  UNROLL
  for (u32 i = 0; i < 8; ++i) {
    const u32 receipt = min(entry_of(receipts, i), FIRST_SPILL + SPILLS - 1);
    deaths |= (replies[receipt / 16] >> receipt % 16 & 1) << i;
  }
  return deaths;
}

KERNEL void collect(STEP_PARAMETERS(MailStep)) {
  SHARED(CollectMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 line = step.first_line + group_index() / bundles_in(step);
  const u32 first_tile = group_index() % bundles_in(step) * BUNDLE;
  const bool abandoned = was_abandoned(abandoned_id, graph_id);
  if (!abandoned) load_replies(memory->replies, arena, step, line, first_tile);
  sync_group();

  GLOBAL const Octet* const receipts = receipts_of(arena, step, line);
  GLOBAL u8* const tags = line_at(arena, step.lists, line).tags;
  const u32 first = first_tile * step.tile_octets;
  NO_UNROLL
  for (u32 i = thread_index(); i < (abandoned ? 0 : BUNDLE * step.tile_octets); i += THREADS) {
    if (!holds_octet(arena, step.lists, line, first + i)) continue;
    tags[index_at(step.lists, first + i)] = deaths_among(
        load_passing4(receipts + first + i), memory->replies + i / step.tile_octets * TILE_HALVES);
  }
}
