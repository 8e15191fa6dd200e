// Peeling does the work of hundreds of late rounds in a few launches. By then the edges form long
// paths, of which a round takes one edge off each end; here a thread follows a path inwards.
//
// Its tables lie at their grid's offset in part 0: a hash table of node pairs for each side, then
// the grid's capacity of edges. A hash table has a quarter more slots than that.
//
//   pair   key (0 if free), unused, then for each node:   sum of its edges' numbers << 8 | degree
//   edge   where its two nodes are, in words; the first is TAKEN once a thread has removed it
//
// The sum names a node's last edge. Hashes never give a node the 256 edges that would confuse that.

#include "kernels/rounds/lists.cl"

#define TAKEN 0u
#define PATH_STEPS 48

typedef struct {
  GLOBAL u32* pairs;
  GLOBAL u32* edges;
  u32 capacity;
  u32 slots;
} Tables;

DEVICE Tables tables_at(GLOBAL u8* part0, const Grid grid) {
  GLOBAL u32* const pairs = (GLOBAL u32*)(part0 + grid.offset);
  const u32 slots = grid.capacity + grid.capacity / 4;
  const Tables tables = {pairs, pairs + 8 * slots, grid.capacity, slots};
  return tables;
}

DEVICE u32 token_of(u32 edge) { return edge << 8 | 1; }
DEVICE u32 degree_of(u32 node_word) { return node_word & 0xff; }

// Finds or makes the node's pair. Nodes are hashed again, since an overflow leaves only the first
// lines' edges, which would crowd into one end of the table and take minutes to place.
DEVICE u32 place_of(const Tables tables, u32 node, u32 side) {
  for (u32 slot = high_product((node | 1) * 0x9e3779b1, tables.slots);;) {
    const u32 pair = 4 * (side * tables.slots + slot);
    const u32 key = global_set_if_zero(tables.pairs + pair, node | 1);
    if (key == 0 || key == (node | 1)) return pair + 2 + node % 2;
    slot = slot + 1 < tables.slots ? slot + 1 : 0;
  }
}

DEVICE u32 node_at(const Tables tables, u32 place) {
  return tables.pairs[place & ~3u] - 1 + place % 2;
}

DEVICE bool meets_another(const Tables tables, u32 place) {
  return CUCKAROO ? degree_of(global_read(tables.pairs + place)) > 1
                  : degree_of(global_read(tables.pairs + (place ^ 1))) > 0;
}

// peel_clear: empties the tables `out`.
// Work:  one thread for each edge of its capacity.
// Costs: 40 B written for each.
KERNEL void peel_clear(STEP_PARAMETERS(GridStep)) {
  if (*abandoned_id == graph_id) return;
  const Tables tables = tables_at(part0, step.out);
  const uint4 zero = {0, 0, 0, 0};
  for (u32 pair = global_index(); pair < 2 * tables.slots; pair += group_count() * THREADS) {
    ((GLOBAL uint4*)tables.pairs)[pair] = zero;
  }
}

// peel_link: enters the cells `in`, as round `round` would read them, into the tables `out`.
// Work:  one thread for each cell.
// Costs: 6 B read, 8 B written and two random sectors changed for each edge. Bound by latency.
KERNEL void peel_link(STEP_PARAMETERS(GridStep)) {
  if (*abandoned_id == graph_id) return;  // its cells may still hold all edges of an early round
  const Arena arena = STEP_ARENA;
  const Tables tables = tables_at(part0, step.out);
  const u32 line = global_index() % LINES, column = global_index() / LINES;
  const Source cell = open_bucket(arena, step.in, line, column);
  const Claim claim = claim_for(arena, cell, kTallyLinked, tables.capacity, step.round);
  for (u32 index = 0; index < claim.size; ++index) {
    const uint2 nodes = nodes_of(load_entry(cell, index), line, column, step.round);
    const u32 edge = claim.start + index;
    const uint2 places = {place_of(tables, nodes.x, 0), place_of(tables, nodes.y, 1)};
    ((GLOBAL uint2*)tables.edges)[edge] = places;
    global_add(tables.pairs + places.x, token_of(edge));
    global_add(tables.pairs + places.y, token_of(edge));
  }
}

// Removes an edge that has no partner on `side`. Returns the edge that this leaves without one, on
// the other side, if there is exactly one; otherwise the tables' capacity.
DEVICE u32 remove_edge(const Tables tables, u32 edge, u32 side, u32* removed) {
  const u32 v = tables.edges[2 * edge + 1], u = global_swap(tables.edges + 2 * edge, TAKEN);
  if (u == TAKEN) return tables.capacity;
  ++*removed;
  const u32 near = side == 0 ? u : v, far = side == 0 ? v : u;
  global_add(tables.pairs + near, -token_of(edge));
  const u32 far_word = global_add(tables.pairs + far, -token_of(edge)) - token_of(edge);
  const u32 partner = CUCKAROO ? far_word : global_read(tables.pairs + (far ^ 1));
  const bool goes_on = (CUCKAROO | (degree_of(far_word) == 0)) & (degree_of(partner) == 1);
  return goes_on ? partner >> 8 : tables.capacity;
}

// peel: removes each edge of the tables `in` that has no partner, and the path behind it as far as
//       the next fork, up to PATH_STEPS. Degrees only fall, so no thread waits for another.
// Work:  one thread for each edge.
// Costs: 8 B read for each edge, two random sectors for each live one, three for each removed.
//        Bound by the latency of a path's steps.
KERNEL void peel(STEP_PARAMETERS(GridStep)) {
  const Tables tables = tables_at(part0, step.in);
  u32 edge = global_index();
  if (edge >= min(counts[kTallyLinked], tables.capacity)) return;
  const u32 u = global_read(tables.edges + 2 * edge), v = tables.edges[2 * edge + 1];
  if (u == TAKEN) return;
  const bool u_goes_on = meets_another(tables, u);
  const bool v_goes_on = meets_another(tables, v);
  if (u_goes_on & v_goes_on) return;
  u32 removed = 0;
  for (u32 steps = 0; steps < PATH_STEPS && edge < tables.capacity; ++steps) {
    edge = remove_edge(tables, edge, (u_goes_on + steps) % 2, &removed);
  }
  global_add(counts + kTallyPeeled, removed);
}

// peel_gather: lists the edges left in the tables `in` for the host, as gather does.
// Work:  one thread for each edge.
// Costs: 8 B read for each edge; two random sectors read and 8 B written for each live one.
KERNEL void peel_gather(STEP_PARAMETERS(GridStep)) {
  const Arena arena = STEP_ARENA;
  const Tables tables = tables_at(part0, step.in);
  if (global_index() == 0) counts[kTallyGraphId] = graph_id;
  if (global_index() >= min(counts[kTallyLinked], tables.capacity)) return;
  const uint2 places = ((GLOBAL uint2*)tables.edges)[global_index()];
  if (places.x == TAKEN) return;
  const u32 slot = global_add(counts + kTallySurvivors, 1);
  const uint2 nodes = {node_at(tables, places.x), node_at(tables, places.y)};
  if (slot < step.out.capacity) survivors[slot] = nodes;
  count_dropped(arena, slot >= step.out.capacity);
}
