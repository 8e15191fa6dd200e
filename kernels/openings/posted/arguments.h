// What the host tells the kernels of a posted round. Plain C, read by both sides.

// Behind a route's labels, for a walker to load from as its last paces run past the end.
enum { kSpareRows = 5 };

struct PostedStep {
  // The regions, as bytes into each part of the arena.
  u64 alive;  // label reads it, and deposit writes it
  u64 labels;
  u64 envelopes;
  u64 receipts;
  u64 replies;
  u64 verdicts;

  u32 routes;
  u32 rows;        // of a route; the last route may have fewer
  u32 tiles;       // that a route has room for
  u32 busy_tiles;  // the word of the counts buffer that tells how many this slice has used
  u32 slice;
  u32 round;
};
