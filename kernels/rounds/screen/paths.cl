// Where the screen keeps its paths. docs/solver.md tells the story.
//
// A path is a run of edges of which only the two ends and the length are kept. An end is
// bucket << 16 | low.   The buckets are joined in order, and a path waits in the bucket of its
// earlier end. So a bucket holds all paths at its nodes.
//
// The buckets of one tier are joined side by side. A path with both ends in one tier is therefore
// cut in two at a relay: a made-up junction in a later tier. The relays have RELAY_TIERS, which
// follow the graph's own. Those made in its own tiers spread over the first FIRST_RELAY_TIERS.

#include "kernels/common/buckets.cl"
#include "kernels/rounds/screen/arguments.h"

#define OWN_BUCKETS (LINES * FINES)
#define JUNCTION_NODES (CUCKAROO ? 1 : 2)
#define NO_RELAY 0
#define TOO_LONG 0xff  // for any cycle, so that a path without its relay goes no further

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

DEVICE u32 checksum_of(Path path) { return path.x + path.y; }

DEVICE u32 capacity_of(const ScreenStep step, u32 bucket) {
  return bucket < OWN_BUCKETS ? step.own_capacity : step.relay_capacity;
}

DEVICE GLOBAL Path* paths_in(const Arena arena, const ScreenStep step, u32 bucket) {
  const bool own = bucket < OWN_BUCKETS;
  return (GLOBAL Path*)block_at(arena, own ? step.own_offset : step.relay_offset,
                                own ? bucket : bucket - OWN_BUCKETS, 8 * capacity_of(step, bucket));
}

DEVICE u32 claim_slot(const Arena arena, const ScreenStep step, u64 near) {
  return global_add(arena.counts + step.sizes + (u32)(near >> 16), 1);
}

// Returns the checksum of what it has stored.
DEVICE u32 store_path(const Arena arena, const ScreenStep step, u32 slot, u64 near, u64 far,
                      u32 length) {
  const Path path = path_of(near & 0xffff, far, length);
  if (slot >= capacity_of(step, near >> 16)) {
    suspect(arena);
    return 0;
  }
  paths_in(arena, step, near >> 16)[slot] = path;
  return checksum_of(path);
}

// The first node of a new junction that comes after `bucket`. Any `chance` spreads them evenly.
DEVICE u64 new_relay(const Arena arena, const ScreenStep step, u32 bucket, u32 chance) {
  const bool own = bucket < OWN_BUCKETS;
  const u32 first = own ? 0 : (((bucket - OWN_BUCKETS) >> RELAY_TIER_BITS) + 1) << RELAY_TIER_BITS;
  // While the relays are many, they spread wider.
  const u32 reach = first < FIRST_RELAY_TIERS << RELAY_TIER_BITS ? 2 * kRelayReach : kRelayReach;
  const u32 buckets = (own ? FIRST_RELAY_TIERS : reach) << RELAY_TIER_BITS;
  const u32 relay_bucket = first + high_product(chance * 0x9e3779b1, buckets);
  if (relay_bucket < RELAY_TIERS << RELAY_TIER_BITS) {
    const u32 low = JUNCTION_NODES * global_add(arena.counts + step.relays + relay_bucket, 1);
    if (low < 1u << LOW_BITS) return (u64)(OWN_BUCKETS + relay_bucket) << 16 | low;
  }
  suspect(arena);
  return NO_RELAY;
}

// Two paths with the same ends must part, or their relays would share a tier again and again.
DEVICE u32 chance_from(u64 one_end, u64 other_end) {
  return ((u32)one_end * 0x85ebca6b + (u32)other_end) ^ thread_index() * 0xc2b2ae35;
}

// `near` is the earlier end. Returns the checksum of what it has stored.
DEVICE u32 send_path(const Arena arena, const ScreenStep step, u64 near, u64 far, u32 length) {
  if (length > step.cycle_length) return 0;
  if ((near ^ far) < JUNCTION_NODES) {
    // A path that comes back to its own junction is a cycle, or else part of none.
    const u32 tally = length == step.cycle_length ? kTallySuspicions : kTallyShortCycles;
    if ((near ^ far) == JUNCTION_NODES - 1) global_add(arena.counts + tally, 1);
    return 0;
  }
  // The atomics do not wait for each other.
  const u32 slot = claim_slot(arena, step, near);
  u32 checksum = 0;
  if ((near ^ far) >> (16 + (near >> 16 < OWN_BUCKETS ? TIER_BITS : RELAY_TIER_BITS)) == 0) {
    const u32 far_slot = claim_slot(arena, step, far);
    const u64 relay = new_relay(arena, step, near >> 16, chance_from(near, far));
    if (relay == NO_RELAY) length = TOO_LONG;
    checksum = store_path(arena, step, far_slot, far, relay + JUNCTION_NODES - 1,
                          relay == NO_RELAY ? TOO_LONG : 0);
    far = relay;
  }
  return checksum + store_path(arena, step, slot, near, far, length);
}
