// deposit: retraces every walk of every slice, and gives each edge its verdict.
// Work:  one thread for each walker.
// In:    labels and verdicts.
// Out:   the live-edge bitmap.
// Costs: about 0.8 B for each edge of the graph, live or not.

#include "kernels/openings/posted/mail.cl"

// One walker's verdicts in one slice, as a queue of bits.
typedef struct {
  u64 bits;
  u32 held;
  u32 next;  // loaded ahead of need
  u32 at;    // where that lies
} Queue;

// Returns those of `members` that live on.
DEVICE u32 survivors_among(u32 members, Queue* queue, GLOBAL const u32* verdicts, u32 last) {
  const u32 paces = max(ones_in(members), 1u);
  while (queue->held < paces) {
    queue->bits |= (u64)low_bits(queue->next, PACES) << queue->held;
    queue->held += PACES;
    queue->at = min(queue->at + WALKERS, last);
    queue->next = verdicts[queue->at];
  }
  u32 alive = 0;
  NO_UNROLL
  for (u32 bits = queue->bits; members != 0; bits >>= 4) {
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      const u32 rest = members & (members - 1);
      if (bits >> i & 1) alive |= members ^ rest;
      members = rest;
    }
  }
  queue->bits >>= paces;
  queue->held -= paces;
  return alive;
}

KERNEL void deposit(STEP_PARAMETERS(PostedStep)) {
  const Arena arena = STEP_ARENA;
  const u32 route = group_index() / (WALKERS / THREADS), walker = global_index() % WALKERS;
  const u32 end = *abandoned_ticket == ticket ? 0 : words_in(step, route);
  const u32 last = (step.tiles - 1) * WALKERS + walker;
  Queue queues[SLICES];
  UNROLL
  for (u32 slice = 0; slice < SLICES; ++slice) {
    const Queue queue = {0, 0, verdicts_of(arena, step, route, slice)[walker], walker};
    queues[slice] = queue;
  }
  Labels next[BANKS];
  UNROLL
  for (u32 bank = 0; bank < BANKS; ++bank) next[bank] = labels_of(arena, step, route, bank)[walker];

  NO_UNROLL
  for (u32 word = walker; word < end; word += WALKERS) {
    Labels labels[BANKS];
    UNROLL
    for (u32 bank = 0; bank < BANKS; ++bank) {
      labels[bank] = next[bank];
      if (word + WALKERS < end) next[bank] = labels_of(arena, step, route, bank)[word + WALKERS];
    }
    u32 alive = 0;
    UNROLL
    for (u32 slice = 0; slice < SLICES; ++slice) {
      alive |= survivors_among(members_of(labels[bank_of(slice)], slice), queues + slice,
                               verdicts_of(arena, step, route, slice), last);
    }
    *alive_word(arena, step, first_word_of(step, route) + word) = alive;
  }
}
