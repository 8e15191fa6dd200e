// How join and splice take in a bucket, and find its live junctions. A thread keeps TURNS of the
// paths in registers. With FROM_EDGES they come from a fine bucket, whose edges have length 1.

#include "kernels/common/junctions.cl"
#include "kernels/rounds/screen/paths.cl"
#include "kernels/rounds/screen/joiners.h"

#define EVEN_BITS 0x55555555u

// A path on its way to those that it is joined with.
typedef struct {
  Path path;
  u32 rank;   // of its junction; JUNCTIONS or more if it has none
  u32 order;  // among the paths at its node
} Joiner;

DEVICE void load_edges(Joiner* joiners, const Source edges, bool wanted) {
  UNROLL
  for (u32 turn = 0; turn < TURNS; turn += 4) {
    const u32 first = turn * THREADS + 4 * thread_index();
    Quad loaded = {0};
    if (wanted) load_quad(&loaded, edges, first);
    UNROLL
    for (u32 i = 0; i < 4; ++i) {
      joiners[turn + i].path =
          path_of(low_bits(half_in(&loaded, i), LOW_BITS), end_for(loaded.words[i]), 1);
      joiners[turn + i].rank = (wanted & (first + i < edges.size)) ? 0 : JUNCTIONS;
    }
  }
}

DEVICE void load_paths(Joiner* joiners, GLOBAL const Path* paths, u32 size) {
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    const u32 index = turn * THREADS + thread_index();
    joiners[turn].path = index < size ? paths[index] : path_of(0, 0, 0);
    joiners[turn].rank = index < size ? 0 : JUNCTIONS;
  }
}

// Also empties the ranking. Returns whether there is anything to do. The caller synchronises.
DEVICE bool load_bucket(Joiner* joiners, LOCAL Ranking* ranking, const Arena arena,
                        const ScreenStep step, bool wanted) {
  const u32 bucket = step.first_bucket + group_index();
#if FROM_EDGES
  const Source edges = open_bucket(arena, step.in, bucket / FINES, bucket % FINES);
  if (edges.overflow > 0 && thread_index() == 0) suspect(arena);
  const u32 size = edges.size;
  load_edges(joiners, edges, wanted);
#else
  const u32 size = min(arena.counts[step.sizes + bucket], capacity_of(step, bucket));
  load_paths(joiners, paths_in(arena, step, bucket), wanted ? size : 0);
#endif
  clear_shared(ranking->spots, NODE_WORDS);
  if (thread_index() == 0) ranking->live = ranking->joined = ranking->balance = 0;
  return wanted & (size > 0);
}

// A junction is live if both its spots are marked. Any order of ranks will do, so each thread takes
// a run of them as it comes. All threads call it.
DEVICE void rank_junctions(LOCAL Ranking* ranking, const Joiner* joiners) {
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    if (joiners[turn].rank == 0) mark_node(ranking->spots, near_low_of(joiners[turn].path));
  }
  sync_group();
  u32 live = 0;
  for (u32 word = thread_index(); word < NODE_WORDS; word += THREADS) {
    ranking->spots[word] &= ranking->spots[word] >> 1 & EVEN_BITS;
    live += ones_in(ranking->spots[word]);
  }
  u32 rank = local_claim(&ranking->live, live);
  for (u32 word = thread_index(); word < NODE_WORDS; word += THREADS) {
    ranking->ranks[word] = rank;
    rank += ones_in(ranking->spots[word]);
  }
  sync_group();
}

DEVICE void look_up_rank(LOCAL const Ranking* ranking, Joiner* joiner) {
  const u32 spot = spot_of(near_low_of(joiner->path)), word = spot / 32;
  const u32 from_here = ranking->spots[word] >> (spot & 30);
  const u32 rank = ranking->ranks[word] + ones_in(from_here) - 1;
  joiner->rank = ((joiner->rank == 0) & from_here) ? rank : JUNCTIONS;
}

// So that the host can tell that no edge or path was lost, a group reports what it has taken in and
// what it has stored. The first comes once the ranks are known. All threads call both.
DEVICE void report_intake(LOCAL Ranking* ranking, const Joiner* joiners) {
  u32 sum = 0;
  UNROLL
  for (u32 turn = 0; turn < TURNS; ++turn) {
    sum += FROM_EDGES ? joiners[turn].rank < JUNCTIONS : -checksum_of(joiners[turn].path);
  }
  local_add(FROM_EDGES ? &ranking->joined : &ranking->balance, sum);
}

DEVICE void report_stored(LOCAL Ranking* ranking, const Arena arena, u32 checksum) {
  local_add(&ranking->balance, checksum);
  sync_group();
  if (thread_index() != 0) return;
  global_add(arena.counts + kTallyPathBalance, ranking->balance);
  if (FROM_EDGES) global_add(arena.counts + kTallyJoined, ranking->joined);
}
