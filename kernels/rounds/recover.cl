// recover: finds the edges that end in given U nodes, since trimming keeps no edge indices.
// Work:  each group takes GROUP_EDGES consecutive edges.
// In:    `wanted`, ascending.
// Out:   found[0] (zeroed by the caller) counts the edges; the first `capacity` of them follow it.
// Costs: one hash for each edge of the graph.

#include "kernels/common/siphash.cl"

typedef struct {
  u32 filter[FILTER_WORDS];
} RecoveryMemory;

DEVICE bool contains(GLOBAL const u32* ascending, u32 size, u32 value) {
  u32 first = 0;
  while (size > 1) {
    const u32 lower = size / 2;
    if (ascending[first + lower] <= value) first += lower;
    size -= lower;
  }
  return ascending[first] == value;
}

KERNEL void recover(const Keys keys, GLOBAL const u32* wanted, const u32 wanted_count,
                    GLOBAL u32* found, const u32 capacity) {
  SHARED(RecoveryMemory, memory);
  clear_shared(memory->filter, FILTER_WORDS);
  sync_group();
  for (u32 i = thread_index(); i < wanted_count; i += THREADS) {
    local_or(memory->filter + wanted[i] / 32 % FILTER_WORDS, 1u << wanted[i] % 32);
  }
  sync_group();

  for (u32 i = thread_index(); i < GROUP_EDGES; i += THREADS) {
    const u32 edge = group_index() * GROUP_EDGES + i, node = node_of(keys, edge, 0);
    const bool likely = memory->filter[node / 32 % FILTER_WORDS] >> node % 32 & 1;
    if (likely && contains(wanted, wanted_count, node)) {
      const u32 slot = global_add(found, 1);
      if (slot < capacity) found[1 + slot] = edge;
    }
  }
}
