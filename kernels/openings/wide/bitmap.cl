// Where a node is marked in a sieve's bitmap, which is FILTER_WORDS of shared memory.
//
// It has a bit for each node from `origin` on, less the last UNUSED_WORDS of each fine bucket. The
// few nodes past its end share with the first. So an edge that meets no other may pass and die in a
// later round; no other edge is ever touched.

#include "kernels/common/buckets.cl"
#include "kernels/openings/wide/arguments.h"

// A multiple of 32, and no more than the offset of any node in this cut of a line.
DEVICE u32 origin_of(u32 cut, u32 cuts) { return (cut << OFFSET_BITS) / cuts & ~31u; }

// `node` is an offset in its line. Its bit is   node % 32.
DEVICE u32 word_for(u32 node, u32 origin) {
  const u32 word = (node - origin) / 32 - (node >> LOW_BITS) * UNUSED_WORDS;
  return min(word, word - FILTER_WORDS);
}
