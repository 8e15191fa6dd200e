// list: hashes edges to their near node, and lists those whose line is in the slice.
// Work:  one group for each segment, which it takes BATCH_WORDS of the bitmap at a time.
// In:    EVERY_EDGE, or else those of a bitmap.
// Out:   lists, with their tags and their ends.
// Costs: one hash for each edge in, 2.2 B written for each edge listed. Bound by hashing.

#include "kernels/openings/posted/listing.cl"

#define PAGE_BATCHES ((PAGE_WORDS + BATCH_WORDS - 1) / BATCH_WORDS)
#define QUEUEING_THREADS ((BATCH_WORDS + 63) / 64 * 64)  // whole warps

DEVICE Batch batch_of(const Lists lists, u32 number) {
  const Batch batch = {number, group_index() * lists.segment_pages + number / PAGE_BATCHES,
                       number % PAGE_BATCHES == PAGE_BATCHES - 1};
  return batch;
}

DEVICE u32 first_word_of(const Batch batch) { return batch.number % PAGE_BATCHES * BATCH_WORDS; }
DEVICE u32 end_word_of(const Batch batch) {
  return min(first_word_of(batch) + BATCH_WORDS, PAGE_WORDS);
}

DEVICE u32 wanted_in(const Arena arena, const struct ListStep step, const Batch batch) {
  const u32 word = first_word_of(batch) + thread_index();
  if (EVERY_EDGE || word >= end_word_of(batch) || batch.page >= PAGES) return 0;
  return bits_of(arena, step.wanted_offset, batch.page)[word];
}

DEVICE void enqueue_word(LOCAL ListMemory* memory, const Writer* writer, u32 wanted, u32 word) {
  bool fits;
  LOCAL u16* next = claim_queue(memory, writer, ones_in(wanted), &fits);
  if (!fits) return;
  UNROLL
  for (u32 bit = 0; bit < 32; ++bit) {
    if (wanted >> bit & 1) *next++ = 32 * word + bit;
  }
}

KERNEL void list(STEP_PARAMETERS(ListStep)) {
  SHARED(ListMemory, memory);
  const Arena arena = STEP_ARENA;
  Writer writer = open_lists(memory, step.lists);
  Batch batch = batch_of(step.lists, 0);
  u32 wanted = wanted_in(arena, step, batch);
  bool goes_on;
  do {
    if (!EVERY_EDGE && thread_index() < QUEUEING_THREADS)
      enqueue_word(memory, &writer, wanted, first_word_of(batch) + thread_index());
    // These two arrive during the hashing.
    wanted = wanted_in(arena, step, batch_of(step.lists, batch.number + 1));
    const bool abandoned = thread_index() == 0 && *abandoned_id == graph_id;
    sync_group();
    hash_batch(memory, keys, step.round, batch, EVERY_EDGE ? 32 * first_word_of(batch) : 0,
               EVERY_EDGE ? 32 * end_word_of(batch) : take_queue(&writer, memory));
    if (thread_index() == 0) memory->abandoned = abandoned;
    sync_group();
    goes_on = !memory->abandoned;
    flush_list(&writer, memory, arena, step.lists, batch);
    batch = batch_of(step.lists, batch.number + 1);
  } while ((batch.page < end_page_of(step.lists, group_index())) & goes_on);
  close_lists(&writer, arena, step.round);
}
