// Scatters entries to the BINS buckets of one line, through rings in shared memory.
//
// Device memory is fast only for whole, aligned sectors. So a ring gives up its entries in packets
// of PACKET and keeps the remainder for the next batch. Whatever cannot go in a packet (the last
// remainders, and any entry that finds its ring full) is stored loose, which is slow.

#include "kernels/common/buckets.cl"
#include "kernels/common/scatter.h"

#define PACKET_THREADS (PACKET / 4)
#define PLACE_BITS 18  // no bucket holds 2^18 quads

// A ring's state is   entries held << 16 | oldest slot + entries held,   so that one addition takes
// a slot. SLOTS is a multiple of 4, so a packet may wrap around between two of its quads.
#define ONE_ENTRY 0x10001u
#define RING_FULL (SLOTS << 16)

// Ring `bin` feeds bucket (line, bin).
typedef struct {
  LOCAL Rings* rings;
  Arena arena;
  Grid grid;
  u32 line;
  u32 packets_sent;
} Sink;

// Empties the rings, and tells every thread alike whether this graph is still wanted.
// If not, callers run their loops once over nothing: PoCL miscompiles a barrier that can be
// skipped.
DEVICE bool open_rings(LOCAL Rings* rings, GLOBAL const volatile u32* abandoned_id, u32 graph_id) {
  clear_shared(rings->state, BINS);
  if (thread_index() == 0) {
    rings->packets = 0;
    rings->abandoned = *abandoned_id == graph_id;
  }
  sync_group();
  return !rings->abandoned;
}

DEVICE GLOBAL u32* count_of(const Sink* sink, u32 bin) {
  return count_at(sink->arena, sink->grid, sink->line, bin);
}

DEVICE void store_loose(const Sink* sink, u32 bin, u32 index, Entry entry) {
  const Bucket bucket = bucket_at(sink->arena, sink->grid, sink->line, bin);
  if (index >= bucket.capacity) return;
  bucket.words[loose_slot(bucket, index)] = entry.word;
  bucket.halves[loose_slot(bucket, index)] = entry.half_word;
}

// For a slot of less than twice SLOTS.
DEVICE u32 wrapped(u32 slot) {
  return (SLOTS & (SLOTS - 1)) == 0 ? slot % SLOTS : min(slot, slot - SLOTS);
}

// `count` is a constant, at most 4.
DEVICE void scatter(const Sink* sink, const Parcel* parcels, const u32 count) {
  LOCAL Rings* const rings = sink->rings;
  u32 state[4], fullest = 0;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    state[i] = local_add(rings->state + parcels[i].bin % BINS, parcels[i].chosen ? ONE_ENTRY : 0);
  }
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    const u32 slot = parcels[i].bin * SLOTS + wrapped(state[i] & 0xffff);
    const bool fits = parcels[i].chosen && state[i] < RING_FULL;
    if (fits) rings->words[slot] = parcels[i].entry.word;
    if (fits) rings->halves[slot] = parcels[i].entry.half_word;
    fullest = max(fullest, state[i]);
  }
  if (fullest < RING_FULL) return;
  UNROLL
  for (u32 i = 0; i < count; ++i) {
    if (!parcels[i].chosen || state[i] < RING_FULL) continue;
    const u32 index = global_add(count_of(sink, parcels[i].bin) + sink->grid.loose_counts, 1);
    store_loose(sink, parcels[i].bin, index, parcels[i].entry);
  }
}

DEVICE u32 oldest_slot(u32 state) { return (state & 0xffff) - (state >> 16); }

// Claims places in the bucket for a ring's whole packets, and lists them as leaving.
DEVICE void book_packets(const Sink* sink, u32 bin) {
  LOCAL Rings* const rings = sink->rings;
  const u32 state = rings->state[bin], held = min(state >> 16, SLOTS), oldest = oldest_slot(state);
  const u32 packets = held / PACKET;
  if (packets == 0) return;
  const u32 place = global_add(count_of(sink, bin), packets * PACKET);
  LOCAL u32* const leaving =
      rings->leaving + (local_add(&rings->packets, packets) - sink->packets_sent);
  rings->state[bin] = held % PACKET * ONE_ENTRY + wrapped(oldest + packets * PACKET);
  NO_UNROLL
  for (u32 i = 0; i < packets; ++i) {
    leaving[i] = bin << 24 | wrapped(oldest + i * PACKET) / 4 << PLACE_BITS |
                 min(place + i * PACKET, sink->grid.capacity) / 4;
  }
}

DEVICE void send_quad(const Sink* sink, u32 packet, u32 first) {
  const u32 bin = packet >> 24, to = 4 * low_bits(packet, PLACE_BITS) + first;
  const u32 slot = 4 * low_bits(packet >> PLACE_BITS, 24 - PLACE_BITS) + first;
  const u32 from = bin * SLOTS + (SLOTS % PACKET == 0 ? slot : wrapped(slot));
  if (to >= sink->grid.capacity) return;
  const Bucket bucket = bucket_at(sink->arena, sink->grid, sink->line, bin);
  *(GLOBAL uint4*)(bucket.words + to) = *(LOCAL uint4*)(sink->rings->words + from);
  *(GLOBAL uint2*)(bucket.halves + to) = *(LOCAL uint2*)(sink->rings->halves + from);
}

// Sends every whole packet on its way. All threads call it, after each batch.
DEVICE void flush(Sink* sink) {
  sync_group();
  NO_UNROLL
  for (u32 bin = thread_index(); bin < BINS; bin += THREADS) {
    book_packets(sink, bin);
  }
  sync_group();
  const u32 packets = sink->rings->packets - sink->packets_sent;
  sink->packets_sent += packets;
  NO_UNROLL
  for (u32 i = thread_index() / PACKET_THREADS; i < packets; i += THREADS / PACKET_THREADS) {
    send_quad(sink, sink->rings->leaving[i], thread_index() % PACKET_THREADS * 4);
  }
  sync_group();
}

// Sends off what the last flush left. All threads call it.
DEVICE void drain(const Sink* sink) {
  LOCAL Rings* const rings = sink->rings;
  NO_UNROLL
  for (u32 bin = thread_index(); bin < BINS; bin += THREADS) {
    rings->leaving[bin] =
        global_add(count_of(sink, bin) + sink->grid.loose_counts, rings->state[bin] >> 16);
  }
  sync_group();
  NO_UNROLL
  for (u32 i = thread_index(); i < BINS * PACKET; i += THREADS) {
    const u32 bin = i / PACKET, nth = i % PACKET, state = rings->state[bin];
    if (nth >= state >> 16) continue;
    const u32 slot = bin * SLOTS + wrapped(oldest_slot(state) + nth);
    const Entry entry = {rings->words[slot], rings->halves[slot]};
    store_loose(sink, bin, rings->leaving[bin] + nth, entry);
  }
}
