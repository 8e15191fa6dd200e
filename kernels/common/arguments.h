// What the host tells the kernels that work on buckets. Plain C, read by both sides; u32 and u64
// come from the includer.

// A grid of equally large buckets in the arena, as one kernel sees it. Bucket (line, column) is
// number `line * line_stride + column * column_stride - origin`, and its count is word
// `counts + line * count_line_stride + column * count_column_stride`.
struct Grid {
  u64 offset;  // bytes into each part of the arena
  u32 line_stride;
  u32 column_stride;
  u32 origin;
  u32 counts;
  u32 count_line_stride;
  u32 count_column_stride;
  u32 capacity;      // entries in a bucket; a multiple of 16
  u32 loose_counts;  // how much further on its loose entries are counted; 0 if it has none
};

struct GridStep {
  struct Grid in;
  struct Grid out;
  u32 first_line;
  u32 spread_bits;  // how the work is divided; a kernel that uses it says how
  u32 round;        // from 1; odd rounds look at side U, even rounds at side V
  u32 counted;      // of split: 1 if an earlier one has counted the edges that enter the round
};

// The first words of the counts buffer, ahead of the grids' tables. Word kTallyEntering + r counts
// the edges that enter round r; the last word serves all later rounds.
enum Tally {
  kTallyDropped = 0,
  kTallySurvivors = 1,
  kTallyGraphId = 2,      // written by the last kernel, to show the host whose results these are
  kTallyLinked = 3,       // the edges that peeling starts with
  kTallyPeeled = 4,       // and those that it removes
  kTallySuspicions = 5,   // of the screen, that the graph has a wanted cycle
  kTallyShortCycles = 6,  // that the screen has closed
  kTallyJoined = 7,       // the edges that it has joined to others
  kTallyPathBalance = 8,  // a checksum of the paths that it has stored, less those that it has read
  kTallyEntering = 32,
  kTallyWords = 512
};
