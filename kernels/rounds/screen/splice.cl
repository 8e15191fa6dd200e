// splice: for Cuckaroo, joins the two paths at each node that has just two.
//        A fork, which has more, cannot be joined in pairs: two of those would share an edge, and
//        could meet again and turn back along it. So a fork becomes a relay, and has its turn again
//        once most of its paths have ended.
// Work:  one group for each bucket.
// In:    with FROM_EDGES, fine buckets, whose edges are paths of length 1; otherwise paths.
// Out:   the joined paths of at most the cycle's length, and those of forks, in later tiers.
// Costs: 6 or 8 B read for each path in; 8 B written and one atomic for each path out.
//        Bound by those scattered accesses.

#include "kernels/rounds/screen/joiners.cl"
#include "kernels/rounds/screen/splice.h"

#define FIRST_BRANCH (2 * JUNCTIONS)
#define VACANT 0x8000u

DEVICE void count_at_node(LOCAL SpliceMemory* memory, Joiner* joiner) {
  look_up_rank(&memory->ranking, joiner);
  const u32 shift = joiner->rank % 4 * 8;
  LOCAL u32* const degrees = (LOCAL u32*)memory->degrees + joiner->rank / 4;
  joiner->order = joiner->rank < JUNCTIONS ? local_add(degrees, 1u << shift) >> shift & 0xff : 0;
}

DEVICE void enter_path(LOCAL SpliceMemory* memory, const Joiner* joiner) {
  if (joiner->rank >= JUNCTIONS) return;
  u32 place = 2 * joiner->rank + joiner->order;
  if (joiner->order >= 2) {
    const bool is_third = joiner->order == 2;
    const u32 branch = min(local_add(&memory->branches, 1 + is_third), BRANCHES - 2);
    memory->forks[branch] = joiner->rank;
    if (is_third) memory->forks[branch + 1] = joiner->rank | VACANT;
    place = FIRST_BRANCH + branch;
  }
  memory->ends[place] = joiner->path.x;
  memory->lengths[place] = length_of(joiner->path);
}

DEVICE void relay_fork(LOCAL SpliceMemory* memory, const Arena arena, const ScreenStep step,
                       u32 vacant_branch) {
  const u32 second = 2 * (memory->forks[vacant_branch] & ~VACANT) + 1;
  const u32 relay = new_relay(arena, step, FROM_EDGES ? 0 : step.first_bucket,
                              chance_from(memory->ends[second - 1], memory->ends[second]));
  memory->ends[FIRST_BRANCH + vacant_branch] = memory->ends[second];
  memory->lengths[FIRST_BRANCH + vacant_branch] = memory->lengths[second];
  memory->ends[second] = relay;
  memory->lengths[second] = relay == NO_RELAY ? TOO_LONG : 0;
}

KERNEL void splice(STEP_PARAMETERS(ScreenStep)) {
  SHARED(SpliceMemory, memory);
  const Arena arena = STEP_ARENA;
  Joiner joiners[TURNS];
  const bool busy = load_bucket(joiners, &memory->ranking, arena, step, *abandoned_id != graph_id);
  clear_shared((LOCAL u32*)memory->degrees, JUNCTIONS / 4);
  if (thread_index() == 0) memory->branches = 0;
  if (sync_group_to_leave(!busy)) return;

  rank_junctions(&memory->ranking, joiners);
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) count_at_node(memory, joiners + turn);
  report_intake(&memory->ranking, joiners);
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) enter_path(memory, joiners + turn);
  sync_group();

  const bool cramped = (memory->ranking.live > JUNCTIONS) | (memory->branches > BRANCHES - 2);
  if (cramped && thread_index() == 0) suspect(arena);
  const u32 live = cramped ? 0 : memory->ranking.live, branches = cramped ? 0 : memory->branches;
  NO_UNROLL
  for (u32 branch = thread_index(); branch < branches; branch += THREADS) {
    if (memory->forks[branch] & VACANT) relay_fork(memory, arena, step, branch);
  }
  sync_group();

  u32 checksum = 0;
  NO_UNROLL
  for (u32 i = thread_index(); i < live + branches; i += THREADS) {
    const u32 one = i < live ? 2 * i : FIRST_BRANCH + i - live;
    const u32 other = 2 * (i < live ? i : memory->forks[i - live] & ~VACANT) + 1;
    checksum += send_path(arena, step, min(memory->ends[one], memory->ends[other]),
                          max(memory->ends[one], memory->ends[other]),
                          memory->lengths[one] + memory->lengths[other]);
  }
  report_stored(&memory->ranking, arena, checksum);
}
