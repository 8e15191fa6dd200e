// post: hashes the listed edges again, and sends each node to its fine bucket.
// Work:  one group for each tile.
// In:    lists.
// Out:   envelopes, spills and receipts. No edge index is stored.
// Costs: one hash, 2.1 B read and 4.4 B written for each edge. Bound by both.

#include "kernels/openings/posted/mail.cl"
#include "kernels/openings/posted/post.h"

DEVICE u32 spill(LOCAL PostMemory* memory, u32 node) {
  const u32 place = min(local_add(&memory->spilled, 1), SPILLS - 1);
  memory->spills[place] = node;
  return FIRST_SPILL + place;
}

// Posts half an octet, and returns its receipts. That of a filler means nothing.
DEVICE uint2 post_quad(LOCAL PostMemory* memory, const Octet octet, u32 first, u32 page,
                       const Keys keys, u32 side) {
  u32 nodes[4], receipts[4];
  bool is_edge[4], spills[4];
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    nodes[i] = node_of(keys, edge_of(octet, first + i, page), side);
    is_edge[i] = !is_filler(octet, first + i, page);
    receipts[i] = local_add(memory->sizes + fine_of(nodes[i]), is_edge[i]);
  }
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const bool fits = (receipts[i] < PLACES) & (low_of(nodes[i]) != 0);
    receipts[i] += fine_of(nodes[i]) * PLACES;
    if (is_edge[i] & fits) memory->envelopes[receipts[i]] = low_of(nodes[i]);
    spills[i] = is_edge[i] & !fits;
  }
  if (spills[0] | spills[1] | spills[2] | spills[3]) {
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      if (spills[i]) receipts[i] = spill(memory, nodes[i]);
    }
  }
  const uint2 packed = {receipts[0] + (receipts[1] << 16), receipts[2] + (receipts[3] << 16)};
  return packed;
}

DEVICE void send_envelopes(LOCAL const PostMemory* memory, const Arena arena, const MailStep step,
                           u32 line, u32 tile) {
  UNROLL_BY(2)
  for (u32 i = thread_index(); i < FINES * ENVELOPE_OCTETS; i += THREADS) {
    GLOBAL Octet* const envelope =
        envelopes_to(arena, step, line, i / ENVELOPE_OCTETS) + tile * ENVELOPE_OCTETS;
    store_passing4(envelope + i % ENVELOPE_OCTETS, ((LOCAL const Octet*)memory->envelopes)[i]);
  }
}

// Each carries the number of its reply, which judge will only ever set.
DEVICE void send_spills(LOCAL const PostMemory* memory, const Arena arena, const MailStep step,
                        u32 line, u32 tile) {
  const u32 spills = min(memory->spilled, SPILLS);
  if (thread_index() == 0) count_dropped(arena, memory->spilled - spills);
  NO_UNROLL
  for (u32 i = thread_index(); i < SPILLS / 32; i += THREADS) {
    spill_replies_of(arena, step, line)[tile * (SPILLS / 32) + i] = 0;
  }
  NO_UNROLL
  for (u32 i = thread_index(); i < spills; i += THREADS) {
    const u32 node = memory->spills[i];
    const u32 slot = global_add(count_at(arena, step.spills, line, fine_of(node)), 1);
    const Entry entry = {tile * SPILLS + i, low_of(node)};
    store_if(slot < step.spills.capacity, bucket_at(arena, step.spills, line, fine_of(node)), slot,
             entry);
  }
}

KERNEL void post(STEP_PARAMETERS(MailStep)) {
  SHARED(PostMemory, memory);
  const Arena arena = STEP_ARENA;
  const u32 line = step.first_line + group_index() / step.tiles, tile = group_index() % step.tiles;
  const bool abandoned = was_abandoned(abandoned_id, graph_id);
  clear_shared((LOCAL u32*)memory->envelopes, FINES * PLACES / 2);
  clear_shared(memory->sizes, FINES);
  if (thread_index() == 0) memory->spilled = 0;
  if (sync_group_to_leave(abandoned)) return;

  const Line in = line_at(arena, step.lists, line);
  const u32 end = abandoned ? 0 : (tile + 1) * step.tile_octets;
  NO_UNROLL
  for (u32 place = tile * step.tile_octets + thread_index(); place < end; place += THREADS) {
    if (!holds_octet(arena, step.lists, line, place)) continue;
    const Octet octet = load_passing4(in.octets + index_at(step.lists, place));
    const u32 page = page_at(step.lists, place, in.tags[index_at(step.lists, place)]);
    const uint2 front = post_quad(memory, octet, 0, page, keys, side_of(step.round));
    const uint2 back = post_quad(memory, octet, 4, page, keys, side_of(step.round));
    const Octet receipts = {front.x, front.y, back.x, back.y};
    store_passing4(receipts_of(arena, step, line) + place, receipts);
  }
  sync_group();
  send_spills(memory, arena, step, line, tile);
  send_envelopes(memory, arena, step, line, tile);
}
