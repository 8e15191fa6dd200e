// split_lists: hashes the listed edges again, and sorts each line into fine buckets, as split does.
// Work:  2^spread_bits groups share a line. A thread takes an octet in 2 / QUADS batches.
// In:    lists.
// Out:   fine buckets, whose far ends are edge indices.
// Costs: one hash, 2.2 B read and 6 B written for each edge. Bound by both.

#include "kernels/common/scatter.cl"
#include "kernels/openings/posted/lists.cl"

typedef struct {
  Octet octet;
  u32 tag;
  bool exists;
} Loaded;

// An empty place is loaded too, so that the loads need not wait for each other.
DEVICE Loaded load_place(const Arena arena, const Lists lists, u32 line, u32 place, u32 end) {
  const Line in = line_at(arena, lists, line);
  const u32 within = index_at(lists, min(place, places_in(lists) - 1));
  const bool exists = (place < end) & holds_octet(arena, lists, line, place);
  const Loaded loaded = {load_passing4(in.octets + within), in.tags[within], exists};
  return loaded;
}

DEVICE void scatter_quad(const Sink* sink, const Octet octet, u32 first, u32 page, const Keys keys,
                         u32 side) {
  Parcel parcels[4];
  UNROLL
  for (u32 i = 0; i < 4; ++i) {
    const u32 edge = edge_of(octet, first + i, page), node = node_of(keys, edge, side);
    const Parcel parcel = {{edge, low_of(node)}, fine_of(node), !is_filler(octet, first + i, page)};
    parcels[i] = parcel;
  }
  scatter(sink, parcels, 4);
}

KERNEL void split_lists(STEP_PARAMETERS(SplitListsStep)) {
  SHARED(Rings, rings);
  const bool wanted = open_rings(rings, abandoned_id, graph_id);
  const Arena arena = STEP_ARENA;
  const u32 line = step.first_line + (group_index() >> step.spread_bits);
  const u32 share = (places_in(step.lists) >> step.spread_bits) + 1;
  u32 start = low_bits(group_index(), step.spread_bits) * share;
  const u32 end = wanted ? start + share : 0, side = side_of(step.round);
  Sink sink = {rings, arena, step.out, line, 0};
  Loaded next = load_place(arena, step.lists, line, start + thread_index(), end);
  do {
    const Loaded now = next;
    const u32 page = page_at(step.lists, start + thread_index(), now.tag);
    start += THREADS;
    next = load_place(arena, step.lists, line, start + thread_index(), end);
    if (now.exists) scatter_quad(&sink, now.octet, 0, page, keys, side);
    if (QUADS == 1) flush(&sink);
    if (now.exists) scatter_quad(&sink, now.octet, 4, page, keys, side);
    flush(&sink);
  } while (start < end);
  drain(&sink);
}
