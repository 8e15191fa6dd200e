// What the host tells the screen's kernels. Plain C, read by both sides.

// A new relay lies in one of so many tiers after the one at work.
enum { kRelayReach = 4 };

struct ScreenStep {
  struct Grid in;  // of the first join: the fine buckets
  // The buckets of paths, as bytes into each part of the arena: those of the graph's own nodes,
  // and those of relays.
  u64 own_offset;
  u64 relay_offset;
  u32 own_capacity;
  u32 relay_capacity;
  u32 sizes;   // the table that counts each bucket's paths
  u32 relays;  // the table that counts the relays in each bucket
  u32 first_bucket;
  u32 cycle_length;
  u32 round;
  u32 padding;
};
