// Each live junction has two places for a path's far end and length. At a fork, the second is given
// to the relay, and the paths but the first become branches. Cuckaroo's ends have 32 bits.
BEGIN_SHARED(SpliceMemory)
  SHARED_ARRAY(u8, degrees, ROW(JUNCTIONS));  // by rank
  SHARED_PART(Ranking, ranking);
  SHARED_ARRAY(u32, ends, 2 * ROW(JUNCTIONS) + ROW(BRANCHES));
  SHARED_WORD(branches);
  SHARED_ARRAY(u16, forks,
               ROW(BRANCHES));  // the rank of each branch's fork; VACANT for a fork's second path
  SHARED_ARRAY(u8, lengths, 2 * ROW(JUNCTIONS) + ROW(BRANCHES));
END_SHARED(SpliceMemory)
