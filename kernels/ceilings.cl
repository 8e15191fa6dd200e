// The two things that bound a trimmer, each on its own, for `corella bench` to compare stages with.

#include "kernels/common/siphash.cl"

// copy: 16 B read and 16 B written for each thread.
KERNEL void copy(GLOBAL uint4* memory) {
  const u32 index = global_index();
  memory[group_count() * THREADS + index] = memory[index];
}

// hash: THREAD_HASHES hashes and 4 B written for each thread.
KERNEL void hash(GLOBAL u32* memory, const Keys keys) {
  const u32 index = global_index();
  u32 sum = 0;
  NO_UNROLL
  for (u32 q = index * THREAD_HASHES / 4; q < (index + 1) * THREAD_HASHES / 4; ++q) {
    UNROLL
    for (u32 i = 0; i < 4; ++i) sum += node_of(keys, 4 * q + i, 0);
  }
  memory[index] = sum;
}
