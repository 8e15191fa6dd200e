// post: hashes a slice's edges, and sends each node to its mailbox.
// Work:  one group for each route, and one thread for each walker.
// In:    labels.
// Out:   envelopes and receipts. No edge index is stored, and every write is whole sectors.
//        A node that finds its envelope full spills into the next tile's, where it still counts as
//        a partner. Its own edge lives on unjudged.
// Costs: one hash and about 5.5 B written for each edge. Bound by hashing.

#include "kernels/openings/posted/mail.cl"

#define SPILL_TURNS ((SPILLS + THREADS - 1) / THREADS)
#define ONE_NOTE (1u << 24)

// The open envelopes lie across these arrays, so that threads seldom meet in a bank.
typedef struct {
  u32 tops[4 * MAILBOXES + 1];  // by quarter; the top byte of quarter 3 counts the envelope's notes
  u32 spills[SPILLS];
  u32 spilled;  // in all tiles so far
  u32 abandoned;
  u16 lows[ENVELOPE_NOTES * MAILBOXES];  // by place
} PostMemory;

typedef struct {
  LOCAL PostMemory* memory;
  Arena arena;
  u32 first_mailbox;  // among those of all slices
  u32 first_node;     // no node of the slice is smaller
  u32 spills_taken;
} Desk;

// A walker takes a pace for each of its edges in the slice, and one for each word that has none.
typedef struct {
  GLOBAL const Labels* labels;
  u32 word;  // in the route
  u32 end;
  u32 pending;  // the word's edges not yet taken
  Labels next;  // loaded ahead of need
} Walk;

// Returns whether the pace found an edge, which it counts from the start of the route. Past the
// end it loads the rows that follow, which is cheaper than a branch.
DEVICE bool take_pace(Walk* walk, u32 slice, u32* edge) {
  const u32 pending = walk->pending, rest = pending & (pending - 1);
  const bool found = (pending != 0) & (walk->word < walk->end);
  *edge = 32 * walk->word + highest_one(pending ^ rest);
  walk->pending = rest == 0 ? members_of(walk->next, slice) : rest;
  if (rest == 0) walk->word += WALKERS;
  if (rest == 0) walk->next = walk->labels[walk->word + WALKERS];
  return found;
}

DEVICE void spill(const Desk* desk, u32 node, u32 place) {
  const u32 at = local_add(&desk->memory->spilled, 1) - desk->spills_taken;
  if (at < SPILLS) desk->memory->spills[at] = node;
  // Hashes never send one envelope the 256 notes at which its count would start again.
  count_dropped(desk->arena, (at >= SPILLS) | (place == 255));
}

// Posts those of the `count` nodes that are `found`; the others go through the motions, to a
// mailbox past the last. `count` is a constant, at most 4.
DEVICE void post_nodes(const Desk* desk, const u32* nodes, const bool* found, u32* receipts,
                       const u32 count) {
  LOCAL PostMemory* const memory = desk->memory;
  u32 mailboxes[4], places[4];
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    mailboxes[i] =
        found[i] ? range_of(nodes[i], SLICES * MAILBOXES) - desk->first_mailbox : MAILBOXES;
    places[i] = local_add(memory->tops + 3 * MAILBOXES + mailboxes[i], ONE_NOTE) / ONE_NOTE;
  }
  bool any_spills = false;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    const u32 mailbox = mailboxes[i], place = places[i];
    const u32 note = nodes[i] - desk->first_node - mailbox * MAILBOX_STRIDE + FIRST_NOTE;
    const bool fits = found[i] & (place < ENVELOPE_NOTES);
    if (fits) memory->lows[place * MAILBOXES + mailbox] = note;
    local_or(memory->tops + place % 4 * MAILBOXES + mailbox, fits ? note >> 16 << (place & 28) : 0);
    receipts[i] = 32 * mailbox + min(place, LAST_PLACE);
    any_spills |= found[i] != fits;
  }
  if (!any_spills) return;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    if (found[i] & (places[i] >= ENVELOPE_NOTES)) spill(desk, nodes[i], places[i]);
  }
}

// Takes four paces, and returns their receipts.
DEVICE uint2 post_quad(const Desk* desk, Walk* walk, const Keys keys, const PostedStep step) {
  u32 nodes[4], receipts[4];
  bool found[4];
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    u32 edge;
    found[i] = take_pace(walk, step.slice, &edge);
    nodes[i] = node_of(keys, 32 * first_word_of(step, group_index()) + edge, side_of(step.round));
  }
  post_nodes(desk, nodes, found, receipts, 4);
  const uint2 packed = {receipts[0] + (receipts[1] << 16), receipts[2] + (receipts[3] << 16)};
  return packed;
}

// Sends off the tile's envelopes, and opens new ones. Four threads share each.
DEVICE void send_envelopes(const Desk* desk, const PostedStep step, u32 number) {
  const u32 quarter = thread_index() % 4;
  NO_UNROLL
  for (u32 mailbox = thread_index() / 4; mailbox < MAILBOXES; mailbox += THREADS / 4) {
    LOCAL const u16* const lows = desk->memory->lows + quarter * MAILBOXES + mailbox;
    LOCAL u32* const tops = desk->memory->tops + quarter * MAILBOXES + mailbox;
    const uint4 notes = {lows[0] + ((u32)lows[4 * MAILBOXES] << 16),
                         lows[8 * MAILBOXES] + ((u32)lows[12 * MAILBOXES] << 16),
                         lows[16 * MAILBOXES] + ((u32)lows[20 * MAILBOXES] << 16), *tops};
    *tops = 0;
    store_passing4(envelopes_to(desk->arena, step, mailbox) + (4 * number + quarter), notes);
  }
}

KERNEL void post(STEP_PARAMETERS(PostedStep)) {
  SHARED(PostMemory, memory);
  clear_shared(memory->tops, 4 * MAILBOXES);
  if (thread_index() == 0) memory->spilled = 0;
  const u32 route = group_index();
  Desk desk = {memory, STEP_ARENA, step.slice * MAILBOXES,
               (u32)(((u64)step.slice << EDGE_BITS) / SLICES) & ~1u, 0};
  Walk walk = {labels_of(desk.arena, step, route, bank_of(step.slice)), thread_index(),
               *abandoned_ticket == ticket ? 0 : words_in(step, route)};
  walk.pending = members_of(walk.labels[walk.word], step.slice);
  walk.next = walk.labels[walk.word + WALKERS];

  u32 tile = 0, busy_tiles = 0, waiting = 0, spills[SPILL_TURNS] = {0};
  bool wanted;
  do {
    const bool abandoned = thread_index() == 0 && *abandoned_ticket == ticket;
    sync_group();
    if (walk.word < walk.end || waiting > 0) busy_tiles = tile + 1;
    UNROLL
    for (u32 turn = 0; turn < SPILL_TURNS; ++turn) {
      const bool found = true;
      u32 unused;
      if (turn * THREADS + thread_index() < waiting)
        post_nodes(&desk, spills + turn, &found, &unused, 1);
    }
    const u32 number = number_of(step, route, tile);
    GLOBAL uint2* const receipts = receipts_of(desk.arena, step, number) + thread_index();
    NO_UNROLL
    for (u32 q = 0; q < QUADS; ++q) {
      uint2 four = {0, 0};
      if (walk.word < walk.end) four = post_quad(&desk, &walk, keys, step);
      store_passing2(receipts + q * WALKERS, four);
    }
    if (thread_index() == 0) memory->abandoned = abandoned;
    sync_group();

    wanted = !memory->abandoned;
    waiting = min(memory->spilled - desk.spills_taken, SPILLS);
    desk.spills_taken = memory->spilled;
    UNROLL
    for (u32 turn = 0; turn < SPILL_TURNS; ++turn) {
      spills[turn] = memory->spills[min(turn * THREADS + thread_index(), SPILLS - 1)];
    }
    send_envelopes(&desk, step, number);
  } while ((++tile < step.tiles) & wanted);

  global_max(counts + step.busy_tiles, busy_tiles);
  // What the tiles had no room for.
  u32 unposted = thread_index() == 0 ? waiting : 0, edge;
  while (wanted && walk.word < walk.end) unposted += take_pace(&walk, step.slice, &edge);
  count_dropped(desk.arena, unposted);
}
