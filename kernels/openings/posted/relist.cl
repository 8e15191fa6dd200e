// relist: lists the survivors of one round's lists for the next, in the same memory. Its reading
//         hides behind its hashing, where deposit and list would take turns.
// Work:  one group for each segment. Those who write a line's new list also read the old,
//        TURNS octets each in a batch. The new list starts earlier, and stays behind the reading.
// In:    lists of all lines, as collect has tagged them.
// Out:   lists, with their tags and their ends.
// Costs: 2.2 B read for each edge in; one hash and 2.2 B written for each survivor. Bound by both.

#include "kernels/openings/posted/listing.cl"

#define BATCH_OCTETS (TURNS * PACKET_OCTETS)  // of one line
#define ALL_DEAD 0xff

// A thread's place in its old list.
typedef struct {
  u32 page;
  u32 page_start;
  u32 page_end;
  u32 next_page_end;  // loaded ahead of need, as the octets are
  u32 batch_start;
  Octet octets[TURNS];
  u32 deaths[TURNS];
} Reader;

DEVICE u32 end_in(const Arena arena, const Lists judged, u32 page, u32 line) {
  return line < LINES && page < end_page_of(judged, group_index())
             ? ends_of(arena, judged, page)[line]
             : 0;
}

DEVICE void load_octets(Reader* reader, const Writer* writer, const Arena arena,
                        const Lists judged) {
  const Line in = line_at(arena, judged, writer->line % LINES);
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    const u32 nth = reader->batch_start + turn * PACKET_OCTETS + writer->turn;
    reader->deaths[turn] = ALL_DEAD;
    if (nth >= reader->page_end) continue;
    reader->octets[turn] = in.octets[group_index() * judged.stride + nth];
    reader->deaths[turn] = in.tags[group_index() * judged.stride + nth];
  }
}

DEVICE void turn_page(Reader* reader, const Arena arena, const Lists judged, u32 line) {
  reader->page_start = reader->batch_start = reader->page_end;
  reader->page_end = reader->next_page_end;
  reader->next_page_end = end_in(arena, judged, ++reader->page + 1, line);
}

DEVICE void enqueue_survivors(LOCAL ListMemory* memory, const Writer* writer,
                              const Reader* reader) {
  u32 living = 0;
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    u32 gone = reader->deaths[turn];
    UNROLL
    for (u32 i = 1; i < 8; ++i) {
      if (is_filler(reader->octets[turn], i, 0)) gone |= 1u << i;
    }
    living |= (gone ^ ALL_DEAD) << 8 * turn;
  }
  bool fits;
  LOCAL u16* next = claim_queue(memory, writer, ones_in(living), &fits);
  if (!fits) return;
  UNROLL
  for (u32 i = 0; i < 8 * TURNS; ++i) {
    if (living >> i & 1) *next++ = low_of(entry_of(reader->octets[i / 8], i % 8));
  }
}

KERNEL void relist(STEP_PARAMETERS(RelistStep)) {
  SHARED(ListMemory, memory);
  const Arena arena = STEP_ARENA;
  Writer writer = open_lists(memory, step.lists);
  Reader reader = {group_index() * step.lists.segment_pages};
  // The ends mean nothing if the graph was abandoned before they were written.
  const u32 line = *abandoned_id == graph_id ? LINES : writer.line;
  reader.page_end = end_in(arena, step.judged, reader.page, line);
  reader.next_page_end = end_in(arena, step.judged, reader.page + 1, line);
  load_octets(&reader, &writer, arena, step.judged);
  u32 number = 0;
  bool goes_on;
  do {
    enqueue_survivors(memory, &writer, &reader);
    reader.batch_start += BATCH_OCTETS;
    if (reader.batch_start < reader.page_end && writer.turn == 0)
      local_max(&memory->page_goes_on, number + 1);
    const bool abandoned = thread_index() == 0 && *abandoned_id == graph_id;
    sync_group();

    const Batch batch = {number, reader.page, memory->page_goes_on <= number};
    // Tags are written up to a word too far.
    writer.room = min(step.lists.room, step.judged.lead - step.lists.lead + reader.page_start - 8);
    if (batch.ends_page) turn_page(&reader, arena, step.judged, line);
    load_octets(&reader, &writer, arena, step.judged);
    hash_batch(memory, keys, step.round, batch, 0, take_queue(&writer, memory));
    if (thread_index() == 0) memory->abandoned = abandoned;
    sync_group_and_device_memory();
    goes_on = !memory->abandoned;
    flush_list(&writer, memory, arena, step.lists, batch);
    ++number;
  } while ((reader.page < end_page_of(step.lists, group_index())) & goes_on);
  close_lists(&writer, arena, step.round);
}
