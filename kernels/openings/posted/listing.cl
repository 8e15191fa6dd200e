// How list and relist hash a batch of edges, and write them to the lists of their segment.
//
// Entries wait in shared memory until they fill a packet. PACKET_OCTETS threads write each list
// together, since a store is slow unless its neighbours fill the sector.

#include "kernels/openings/posted/lists.cl"
#include "kernels/openings/posted/listing.h"

#define TOGETHER (EVERY_EDGE ? 4 : 2)  // hashes that a thread has under way

typedef struct {
  u32 number;  // in the segment
  u32 page;
  bool ends_page;
} Batch;

// One of the threads that write a list. Each takes every PACKET_OCTETS-th octet and word of tags.
typedef struct {
  u32 line;
  u32 turn;
  u32 room;    // that the list may fill so far
  u32 sent;    // octets
  u32 tagged;  // likewise
  u64 tags;    // the word that the next page's tags begin in
  u32 fillers;
  u32 dropped;
  u32 dequeued;  // by the group
} Writer;

// All threads call it.
DEVICE Writer open_lists(LOCAL ListMemory* memory, const Lists lists) {
  clear_shared(memory->sizes, 2 * LINES);
  if (thread_index() == 0) memory->queued = memory->page_goes_on = 0;
  sync_group();
  const Writer writer = {thread_index() / PACKET_OCTETS, thread_index() % PACKET_OCTETS,
                         lists.room};
  return writer;
}

// Returns where `count` entries go, if they fit. All threads of a warp call it.
DEVICE LOCAL u16* claim_queue(LOCAL ListMemory* memory, const Writer* writer, u32 count,
                              bool* fits) {
  const u32 start = local_claim(&memory->queued, count) - writer->dequeued;
  *fits = start + count <= QUEUE_ROOM;
  return memory->queue + min(start, QUEUE_ROOM);
}

// Returns how many entries the queue holds. If they overflowed, all are dropped.
DEVICE u32 take_queue(Writer* writer, LOCAL const ListMemory* memory) {
  const u32 queued = memory->queued - writer->dequeued, fitting = queued > QUEUE_ROOM ? 0 : queued;
  writer->dequeued += queued;
  if (thread_index() == 0) writer->dropped += queued - fitting;
  return fitting;
}

// Takes `count` entries from the nth on, THREADS apart. `count` is a constant.
DEVICE void hash_entries(LOCAL ListMemory* memory, const Keys keys, u32 round, const Batch batch,
                         u32 nth, const u32 count) {
  u32 entries[TOGETHER], lines[TOGETHER], places[TOGETHER];
  UNROLL
  for (u32 i = 0; i < count; ++i, nth += THREADS) {
    entries[i] = EVERY_EDGE ? nth : memory->queue[nth];
    lines[i] = line_of(
        node_of(keys, (batch.page << PAGE_BITS) + entries[i], EVERY_EDGE ? 0 : side_of(round)));
  }
  // The lines of other slices go through the motions, which is cheaper than a branch.
  UNROLL
  for (u32 i = 0; i < count; ++i)
    places[i] = local_add(memory->sizes + batch.number % 2 * LINES + lines[i], 1);
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    if (places[i] < WAITING_ROOM) memory->waiting[lines[i] * WAITING_ROOM + places[i]] = entries[i];
  }
}

// Those of the queue from `first` to `end` or, with EVERY_EDGE, those of the page.
DEVICE void hash_batch(LOCAL ListMemory* memory, const Keys keys, u32 round, const Batch batch,
                       u32 first, u32 end) {
  u32 nth = first + thread_index();
  NO_UNROLL
  for (; nth + (TOGETHER - 1) * THREADS < end; nth += TOGETHER * THREADS)
    hash_entries(memory, keys, round, batch, nth, TOGETHER);
  NO_UNROLL
  for (; nth < end; nth += THREADS) hash_entries(memory, keys, round, batch, nth, 1);
}

// The next page corrects what lies past the end.
DEVICE void write_tags(Writer* writer, GLOBAL u64* words, u32 end, u32 tag) {
  const u64 all = from_halves(tag * 0x01010101, tag * 0x01010101);
  const u64 earlier = ((u64)1 << writer->tagged % 8 * 8) - 1;
  const u64 mixed = (writer->tags & earlier) | (all & ~earlier);
  const u32 first = writer->tagged / 8;
  NO_UNROLL
  for (u32 i = first + (writer->turn - first) % PACKET_OCTETS; 8 * i < end; i += PACKET_OCTETS) {
    words[i] = i == first ? mixed : all;
  }
  writer->tags = end / 8 == first ? mixed : all;
  writer->tagged = end;
}

// Fills up the page's last octet, and returns the number of entries with that.
DEVICE u32 end_page(Writer* writer, LOCAL u16* entries, u32 size, const Arena arena,
                    const Lists lists, u32 page) {
  const u32 padded = (size + 7) & ~7u;
  if (size / 8 % PACKET_OCTETS == writer->turn) {
    NO_UNROLL
    for (u32 i = size; i < padded; ++i) entries[i] = entries[size - 1];
  }
  KEEP_ORDER();  // they are read again as octets
  writer->fillers += padded - size;
  const u32 end = writer->sent + padded / 8;
  // The room may grow before the last octets leave, and they would then lack their tags.
  if (end > writer->room) writer->dropped += padded % (8 * PACKET_OCTETS);
  GLOBAL u8* const tags = line_at(arena, lists, writer->line).tags + group_index() * lists.stride;
  write_tags(writer, (GLOBAL u64*)tags, min(end, writer->room),
             page - group_index() * lists.segment_pages);
  if (writer->turn == 0) ends_of(arena, lists, page)[writer->line] = writer->tagged;
  return padded;
}

// Sends the list's whole packets, or all that waits if the segment ends. The rest moves up.
DEVICE void flush_list(Writer* writer, LOCAL ListMemory* memory, const Arena arena,
                       const Lists lists, const Batch batch) {
  if (writer->line - lists.first_line >= lists.lines) return;
  LOCAL u16* const entries = memory->waiting + writer->line * WAITING_ROOM;
  const u32 arrived = memory->sizes[batch.number % 2 * LINES + writer->line];
  u32 size = min(arrived, WAITING_ROOM), packet = PACKET_OCTETS;
  writer->dropped += arrived - size;
  if (batch.ends_page) {
    size = end_page(writer, entries, size, arena, lists, batch.page);
    if (batch.page + 1 == end_page_of(lists, group_index())) packet = 1;
  }

  LOCAL Octet* const octets = (LOCAL Octet*)entries;
  GLOBAL Octet* const list =
      line_at(arena, lists, writer->line).octets + group_index() * lists.stride;
  const u32 leaving = size / 8 & -packet;
  const u32 fitting = min(leaving, writer->room - min(writer->sent, writer->room));
  NO_UNROLL
  for (u32 i = writer->turn; i < fitting; i += PACKET_OCTETS) list[writer->sent + i] = octets[i];
  writer->sent += leaving;
  writer->dropped += 8 * (leaving - fitting);
  if (8 * (leaving + writer->turn) < size) octets[writer->turn] = octets[leaving + writer->turn];
  if (writer->turn == 0)
    memory->sizes[(batch.number + 1) % 2 * LINES + writer->line] = size - 8 * leaving;
}

DEVICE void close_lists(const Writer* writer, const Arena arena, u32 round) {
  if (writer->turn != 0) return;
  count_dropped(arena, writer->dropped);
  count_entering(arena, round, 8 * writer->sent - writer->fillers);
}
