// recover: finds the edges that end in given U nodes, since trimming keeps no edge indices.
// Work:  each group takes GROUP_EDGES consecutive edges.
// In:    `wanted`, ascending.
// Out:   found[0] (zeroed by the caller) counts the edges; the first `capacity` of them follow it.
// Costs: one hash for each edge of the graph, or two for Cuckaroo.

#include "kernels/common/siphash.cl"
#include "kernels/rounds/recover.h"

DEVICE bool contains(GLOBAL const u32* ascending, u32 size, u32 value) {
  u32 first = 0;
  while (size > 1) {
    const u32 lower = size / 2;
    if (ascending[first + lower] <= value) first += lower;
    size -= lower;
  }
  return ascending[first] == value;
}

// The filter spares nearly every edge the search.
DEVICE bool is_wanted(LOCAL const u32* filter, GLOBAL const u32* wanted, u32 count, u32 node) {
  return (filter[node / 32 % FILTER_WORDS] >> node % 32 & 1) && contains(wanted, count, node);
}

DEVICE void report(GLOBAL u32* found, u32 capacity, u32 edge) {
  const u32 slot = global_add(found, 1);
  if (slot < capacity) found[1 + slot] = edge;
}

DEVICE u64 last_hash_of(Keys state, u32 first_edge) {
  u64 hash = 0;
  NO_UNROLL
  for (u32 i = 0; i < BLOCK_EDGES; ++i) hash = siphash_on(&state, first_edge + i);
  return hash;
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

  const u32 run = CUCKAROO ? BLOCK_EDGES : 1;
  for (u32 start = run * thread_index(); start < GROUP_EDGES; start += run * THREADS) {
    const u32 first = group_index() * GROUP_EDGES + start;
    const u64 last_hash = CUCKAROO ? last_hash_of(keys, first) : 0;
    Keys state = keys;
    NO_UNROLL
    for (u32 i = 0; i < run; ++i) {
      const u32 node = CUCKAROO ? nodes_in_block(i, siphash_on(&state, first + i), last_hash).x
                                : node_of(keys, first, 0);
      if (is_wanted(memory->filter, wanted, wanted_count, node)) report(found, capacity, first + i);
    }
  }
}
