// Where the screen keeps its paths. docs/solver.md tells the story.
//
// A path is a run of edges of which only the two ends and the length are kept. An end is
// bucket << 16 | low,   and its partner is `end ^ 1`. The buckets are joined in order, and a path
// waits in the bucket of its earlier end. So a bucket holds all paths at its nodes.
//
// The buckets of one tier are joined side by side. A path with both ends in one tier is therefore
// cut in two at a relay: a made-up pair of nodes in a later tier. The relays' tiers follow the
// graph's own, in kGenerations of kGenerationTiers.

#include "kernels/common/buckets.cl"
#include "kernels/rounds/screen/arguments.h"

#define OWN_BUCKETS (LINES * FINES)
#define GENERATION_BUCKETS (kGenerationTiers << TIER_BITS)

typedef struct ScreenStep ScreenStep;

// As it is stored:   far end's low 32 bits,   near low << 16 | far end's other bits << 8 | length.
typedef uint2 Path;

DEVICE u64 end_for(u32 node) { return (u64)(node >> LOW_BITS) << 16 | low_bits(node, LOW_BITS); }

DEVICE Path path_of(u32 near_low, u64 far, u32 length) {
  const Path path = {(u32)far, near_low << 16 | (u32)(far >> 32) << 8 | length};
  return path;
}
DEVICE u32 near_low_of(Path path) { return path.y >> 16; }
DEVICE u64 far_end_of(Path path) { return (u64)(path.y >> 8 & 1) << 32 | path.x; }
DEVICE u32 length_of(Path path) { return path.y & 0xff; }

// The graph may have a cycle: one has closed, or something had no room.
DEVICE void suspect(const Arena arena) { global_add(arena.counts + kTallySuspicions, 1); }

DEVICE u32 capacity_of(const ScreenStep step, u32 bucket) {
  return bucket < OWN_BUCKETS ? step.own_capacity : step.relay_capacity;
}

DEVICE GLOBAL Path* paths_in(const Arena arena, const ScreenStep step, u32 bucket) {
  const bool own = bucket < OWN_BUCKETS;
  return (GLOBAL Path*)block_at(arena, own ? step.own_offset : step.relay_offset,
                                own ? bucket : bucket - OWN_BUCKETS, 8 * capacity_of(step, bucket));
}

DEVICE void store_path(const Arena arena, const ScreenStep step, u64 near, u64 far, u32 length) {
  const u32 bucket = near >> 16, slot = global_add(arena.counts + step.sizes + bucket, 1);
  if (slot < capacity_of(step, bucket)) {
    paths_in(arena, step, bucket)[slot] = path_of(near & 0xffff, far, length);
  } else {
    suspect(arena);
  }
}

// The even node of a new pair in the generation after `near`'s, or 0 if there is none left.
DEVICE u64 new_relay(const Arena arena, const ScreenStep step, u64 near, u64 far) {
  const u32 bucket = near >> 16;
  const u32 generation = bucket < OWN_BUCKETS ? 0 : (bucket - OWN_BUCKETS) / GENERATION_BUCKETS + 1;
  if (generation == kGenerations) return 0;
  const u32 any =
      high_product(((u32)near * 0x85ebca6b + (u32)far) * 0x9e3779b1, GENERATION_BUCKETS);
  const u32 relay_bucket = generation * GENERATION_BUCKETS + any;
  const u32 low = 2 * global_add(arena.counts + step.relays + relay_bucket, 1);
  return low < 1u << LOW_BITS ? (u64)(OWN_BUCKETS + relay_bucket) << 16 | low : 0;
}

// `near` is the earlier end.
DEVICE void send_path(const Arena arena, const ScreenStep step, u64 near, u64 far, u32 length) {
  if (length > step.cycle_length) return;
  if ((near ^ far) <= 1) {
    // A path that comes back to its own pair is a cycle, or else part of none.
    if (near != far && length == step.cycle_length) suspect(arena);
    return;
  }
  if ((near ^ far) >> (16 + TIER_BITS) == 0) {
    const u64 relay = new_relay(arena, step, near, far);
    if (relay == 0) {
      suspect(arena);
      return;
    }
    store_path(arena, step, far, relay + 1, 0);
    far = relay;
  }
  store_path(arena, step, near, far, length);
}
