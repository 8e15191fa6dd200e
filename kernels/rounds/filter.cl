// Where a spot is marked in a line's filter, which is FILTER_WORDS of shared memory.
//
// EXACT (Cuckatoo only), the filter has a bit for each node from `origin` on, less the last
// UNUSED_WORDS of each fine bucket. The few nodes past its end share with the first. Otherwise it
// is a Bloom filter with two bits of one word for each spot. Either way an edge that meets no other
// may pass and die in a later round; no other edge is ever touched.

#include "kernels/common/buckets.cl"
#include "kernels/common/junctions.cl"

typedef struct {
  u32 word;
  u32 bits;
} Probe;

// A multiple of 32, and no more than the offset of any node in this cut of a line.
DEVICE u32 origin_of(u32 cut, u32 cuts) { return (cut << OFFSET_BITS) / cuts & ~31u; }

// `spot` is that of a node's offset in its line.
DEVICE Probe probe_for(u32 spot, u32 origin, u32 round) {
  if (EXACT) {
    const u32 word = (spot - origin) / 32 - (spot >> LOW_BITS) * UNUSED_WORDS;
    const Probe probe = {min(word, word - FILTER_WORDS), 1u << spot % 32};
    return probe;
  }
  // The round is mixed in so that an edge's luck does not repeat. Even spots have the even bits.
  const u32 first = (spot >> 1) * (0x9e3779b1 + round * 0x6329e5aa), second = first * 0x85ebca6b;
  const u32 one = (second >> 27 & 30) | (spot & 1), other = (second >> 23 & 30) | (spot & 1);
  const Probe probe = {high_product(first, FILTER_WORDS), 1u << one | 1u << other};
  return probe;
}

DEVICE u32 near_spot_of(Entry cell) { return spot_of(near_offset_of(cell)); }

DEVICE bool holds(LOCAL const u32* filter, Probe probe) {
  const u32 found = filter[probe.word] & probe.bits;
  return EXACT ? found != 0 : found == probe.bits;
}
