// A Bloom filter of a line's nodes in FILTER_WORDS of shared memory, with two bits of one word for
// each spot. An edge that meets no other may pass and die in a later round; no other edge is ever
// touched.

#include "kernels/common/junctions.cl"

typedef struct {
  u32 word;
  u32 bits;
} Probe;

// The round is mixed in so that an edge's luck does not repeat. Even spots have the even bits.
DEVICE Probe probe_for(u32 spot, u32 round) {
  const u32 first = (spot >> 1) * (0x9e3779b1 + round * 0x6329e5aa), second = first * 0x85ebca6b;
  const u32 one = (second >> 27 & 30) | (spot & 1), other = (second >> 23 & 30) | (spot & 1);
  const Probe probe = {high_product(first, FILTER_WORDS), 1u << one | 1u << other};
  return probe;
}

DEVICE bool holds(LOCAL const u32* filter, Probe probe) {
  return (filter[probe.word] & probe.bits) == probe.bits;
}
