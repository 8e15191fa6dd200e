// What the host tells the kernels of the posted opening. Plain C, read by both sides.

// Where one round keeps its lists; lists.cl explains them. Offsets are bytes into each part of the
// arena.
struct Lists {
  u64 offset;
  u64 ends_offset;
  u32 first_line;  // of the slice
  u32 lines;
  u32 segments;
  u32 segment_pages;  // the last segment may have fewer
  u32 room;           // the octets that one list has room for
  // In octets: from one list's place to the next, from there to its start, and from line to line.
  u32 stride;
  u32 lead;
  u32 line_stride;
};

struct ListStep {
  struct Lists lists;
  u64 wanted_offset;  // of the bitmap of the edges to hash
  u32 round;
  u32 padding;
};

struct RelistStep {
  struct Lists lists;
  struct Lists judged;  // of the round before, in the same places and with more lead
  u32 round;
  u32 padding;
};

// For post, judge and collect, which take some lines of the slice at a time.
struct MailStep {
  struct Lists lists;
  struct Grid spills;
  u64 envelopes_offset;
  u64 receipts_offset;
  u64 replies_offset;
  u64 spill_replies_offset;
  u32 first_line;
  u32 tiles;  // of a line
  u32 tile_octets;
  u32 round;
};

struct DepositStep {
  struct Lists lists;
  u64 alive_offset;
  u64 unjudged_offset;
  u32 round;
  u32 padding;
};

struct SplitListsStep {
  struct Lists lists;
  struct Grid out;
  u32 first_line;
  u32 spread_bits;  // log2 of the groups that share a line
  u32 round;
  u32 padding;
};
