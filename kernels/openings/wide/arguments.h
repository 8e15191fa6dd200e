// What the host tells the wide opening's kernels. Plain C, read by both sides.

struct WideStep {
  struct Grid in;
  struct Grid out;
  u64 names_offset;  // of the tables of names, in each part of the arena
  u32 lines;         // of a sieve
  u32 columns;       // the cells in a line that it reads
  u32 merged;        // how many of them become one
  u32 round;
  u32 side;  // of restore_nodes: 0 for U, 1 for V
  u32 padding;
};
