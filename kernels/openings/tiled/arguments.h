// What the host tells the tiled opening's kernels. Plain C, read by both sides.

struct TiledStep {
  struct Grid in;
  struct Grid out;
  u64 latecomers_offset;  // into each part of the arena
  u32 latecomers_bytes;   // of one group
  u32 first_cut;
  u32 cuts;
  u32 round;
  u32 cached_edges;  // the words that a group's share of the cache can keep
  u32 padding;
};
