// join: for Cuckatoo, joins each path at a node with each path at its partner.
// Work:  one group for each bucket.
// In:    with FROM_EDGES, fine buckets, whose edges are paths of length 1; otherwise paths.
// Out:   the joined paths of at most the cycle's length, in the buckets of later tiers.
// Costs: 6 or 8 B read for each path in; 8 B written and one atomic for each path out.
//        Bound by those scattered accesses.

#include "kernels/rounds/screen/joiners.cl"
#include "kernels/rounds/screen/join.h"

#define COUNT_BITS 9

// Counts the path at its node, and learns how many came before it. A path at a dead pair adds 0,
// which is cheaper than a branch, and does so at a word that no other thread of its warp takes.
DEVICE void count_at_pair(LOCAL JoinMemory* memory, Joiner* joiner) {
  look_up_rank(&memory->ranking, joiner);
  const bool is_live = joiner->rank < JUNCTIONS, is_odd = near_low_of(joiner->path) % 2;
  LOCAL u32* const pair = memory->pairs + (is_live ? joiner->rank : thread_index() % 32);
  const u32 shift = is_odd ? 0 : 16, before = local_add(pair, is_live ? 1u << shift : 0);
  joiner->order = before >> shift & 0xffff;
}

// A pair that has no room for its matches gets none.
DEVICE void place_matches(LOCAL JoinMemory* memory) {
  const u32 pairs = min(memory->ranking.live, JUNCTIONS);
  u32 matches = 0;
  for (u32 rank = thread_index(); rank < pairs; rank += THREADS) {
    const u32 a = memory->pairs[rank] >> 16, b = memory->pairs[rank] & 0xffff;
    matches += (a | b) >> COUNT_BITS != 0 ? MATCHES + 1 : a * b;
  }
  u32 first = local_claim(&memory->matched, matches);
  const bool fit = first + matches <= MATCHES;
  for (u32 rank = thread_index(); rank < pairs; rank += THREADS) {
    const u32 a = memory->pairs[rank] >> 16, b = memory->pairs[rank] & 0xffff;
    memory->pairs[rank] = fit ? (first << COUNT_BITS | a) << COUNT_BITS | b : 0;
    first += a * b;
  }
}

DEVICE void enter_matches(LOCAL JoinMemory* memory, const Joiner* joiner) {
  const u32 pair = joiner->rank < JUNCTIONS ? memory->pairs[joiner->rank] : 0;
  const u32 a = low_bits(pair >> COUNT_BITS, COUNT_BITS), b = low_bits(pair, COUNT_BITS);
  const bool odd = near_low_of(joiner->path) % 2;
  u32 at = 2 * ((pair >> 2 * COUNT_BITS) + joiner->order * (odd ? 1 : b)) + odd;
  NO_UNROLL
  for (u32 left = odd ? a : b; left > 0; --left) {
    memory->ends[at] = joiner->path.x;
    if (!FROM_EDGES) memory->rests[at] = length_of(joiner->path) | far_end_of(joiner->path) >> 32;
    at += odd ? 2 * b : 2;
  }
}

DEVICE u32 send_match(const Arena arena, const ScreenStep step, LOCAL const JoinMemory* memory,
                      u32 match) {
  u64 ends[2];
  u32 length = FROM_EDGES ? 2 : 0;
  UNROLL
  for (u32 odd = 0; odd < 2; ++odd) {
    const u32 rest = FROM_EDGES ? 0 : memory->rests[2 * match + odd];
    ends[odd] = (u64)(rest % 2) << 32 | memory->ends[2 * match + odd];
    length += rest & ~1u;
  }
  return send_path(arena, step, min(ends[0], ends[1]), max(ends[0], ends[1]), length);
}

KERNEL void join(STEP_PARAMETERS(ScreenStep)) {
  SHARED(JoinMemory, memory);
  const Arena arena = STEP_ARENA;
  Joiner joiners[TURNS];
  const bool busy = load_bucket(joiners, &memory->ranking, arena, step, *abandoned_id != graph_id);
  clear_shared(memory->pairs, JUNCTIONS);
  if (thread_index() == 0) memory->matched = 0;
  if (sync_group_to_leave(!busy)) return;

  rank_junctions(&memory->ranking, joiners);
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) count_at_pair(memory, joiners + turn);
  report_intake(&memory->ranking, joiners);
  sync_group();
  place_matches(memory);
  sync_group();
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) enter_matches(memory, joiners + turn);
  sync_group();

  const bool cramped = (memory->ranking.live > JUNCTIONS) | (memory->matched > MATCHES);
  if (cramped && thread_index() == 0) suspect(arena);
  const u32 matches = cramped ? 0 : memory->matched;
  u32 checksum = 0;
  NO_UNROLL
  for (u32 match = thread_index(); match < matches; match += THREADS) {
    checksum += send_match(arena, step, memory, match);
  }
  report_stored(&memory->ranking, arena, checksum);
}
