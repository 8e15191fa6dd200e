// label: labels the edges of the live-edge bitmap by their near node.
// Work:  one thread for each word of edges.
// Costs: one hash for each live edge; the bitmap read and the labels written. Bound by hashing.

#include "kernels/openings/posted/labelling.cl"

// The group's live edges, so that no thread spends a hash on a dead one. Each gives way to its
// label.
typedef struct {
  u16 list[LIST_ROOM];
  u32 listed;
} LabelMemory;

KERNEL void label(STEP_PARAMETERS(PostedStep)) {
  SHARED(LabelMemory, memory);
  const Arena arena = STEP_ARENA;
  u32 alive = *alive_word(arena, step, global_index());
  const bool abandoned = *abandoned_ticket == ticket;
  if (abandoned) alive = 0;
  if (thread_index() == 0) memory->listed = 0;
  if (sync_group_to_leave(abandoned)) return;

  const u32 start = local_claim(&memory->listed, ones_in(alive));
  if (start + ones_in(alive) > LIST_ROOM) {
    count_dropped(arena, ones_in(alive));
    alive = 0;
  }
  LOCAL u16* next = memory->list + start;
  UNROLL
  for (u32 bit = 0; bit < 32; ++bit) {
    if (alive >> bit & 1) *next++ = 32 * thread_index() + bit;
  }
  sync_group();

  const u32 listed = min(memory->listed, LIST_ROOM), first_edge = 32 * THREADS * group_index();
  if (thread_index() == 0) count_entering(arena, step.round, listed);
  NO_UNROLL
  for (u32 i = thread_index(); i < listed; i += THREADS) {
    memory->list[i] = label_for(node_of(keys, first_edge + memory->list[i], side_of(step.round)));
  }
  sync_group();

  u32 nibbles[4] = {0}, digits[4] = {0};
  next = memory->list + start;
  UNROLL
  for (u32 bit = 0; bit < 32; ++bit) {
    if (alive >> bit & 1) nibbles[bit % 4] += (u32)*next++ << bit / 4 * 4;
  }
  UNROLL
  for (u32 first = 0; first < 4; ++first) add_labels(digits, nibbles[first], first);
  store_labels(arena, step, digits);
}
