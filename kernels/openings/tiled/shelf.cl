// Shared memory has no room for both a cut's bitmap and a sorted tile. So while a tile is sorted,
// the bitmap's words from FREE_WORDS on wait on a shelf of registers.

#include "kernels/common/prelude.cl"

#define SHELVED_VECTORS ((int)(NODE_WORDS - FREE_WORDS) / 4)
#define SHELF_TURNS ((SHELVED_VECTORS + (int)THREADS - 1) / (int)THREADS)

typedef struct {
  uint4 vectors[SHELF_TURNS > 0 ? SHELF_TURNS : 1];
} Shelf;

DEVICE void shelve(Shelf* shelf, LOCAL const u32* bitmap) {
  UNROLL
  for (int turn = 0; turn < SHELF_TURNS; ++turn) {
    const int i = turn * THREADS + thread_index();
    if (i < SHELVED_VECTORS) shelf->vectors[turn] = ((LOCAL const uint4*)(bitmap + FREE_WORDS))[i];
  }
}

DEVICE void unshelve(const Shelf* shelf, LOCAL u32* bitmap) {
  UNROLL
  for (int turn = 0; turn < SHELF_TURNS; ++turn) {
    const int i = turn * THREADS + thread_index();
    if (i < SHELVED_VECTORS) ((LOCAL uint4*)(bitmap + FREE_WORDS))[i] = shelf->vectors[turn];
  }
}
