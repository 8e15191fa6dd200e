// SipHash-2-4 without a length block, and the nodes that each family takes from it.

#include "kernels/common/prelude.cl"

typedef struct {
  u64 k0, k1, k2, k3;
} Keys;

// Spelt in halves so that a rotation is two funnel shifts, and one by 32 is free.
DEVICE u64 rotate_left(u64 x, u32 bits) {
  const u32 low = x, high = x >> 32;
  if (bits == 32) return from_halves(high, low);
  if (bits == 16 && MULTIPLIED_ROTATIONS >= 1)
    return from_halves(funnel_by_16(high, low), funnel_by_16(low, high));
  if (bits == 13 && MULTIPLIED_ROTATIONS >= 2)
    return from_halves(funnel_by_13(high, low), funnel_by_13(low, high));
  return from_halves(funnel_left(high, low, bits), funnel_left(low, high, bits));
}

// `state` starts as the keys, and moves on.
DEVICE u64 siphash_on(Keys* state, u64 input) {
  u64 a = state->k0, b = state->k1, c = state->k2, d = state->k3 ^ input;
  UNROLL
  for (u32 round = 0; round < 6; ++round) {
    if (round == 2) {
      a ^= input;
      c ^= 0xff;
    }
    a += b;
    c += d;
    b = rotate_left(b, 13) ^ a;
    d = rotate_left(d, 16) ^ c;
    a = rotate_left(a, 32) + d;
    c += b;
    b = rotate_left(b, 17) ^ c;
    d = rotate_left(d, 21) ^ a;
    c = rotate_left(c, 32);
  }
  state->k0 = a, state->k1 = b, state->k2 = c, state->k3 = d;
  return a ^ b ^ c ^ d;
}

// Cuckatoo hashes each node by itself.
DEVICE u32 node_of(Keys keys, u32 edge, u32 side) {
  return low_bits((u32)siphash_on(&keys, 2 * (u64)edge + side), EDGE_BITS);
}

// Cuckaroo hashes a block of edges in a row, and mixes the last hash into the others.
#define BLOCK_EDGES 64

DEVICE uint2 nodes_in_block(u32 place, u64 hash, u64 last_hash) {
  const u64 mixed = place == BLOCK_EDGES - 1 ? hash : hash ^ last_hash;
  const uint2 nodes = {low_bits((u32)mixed, EDGE_BITS), low_bits(mixed >> 32, EDGE_BITS)};
  return nodes;
}
