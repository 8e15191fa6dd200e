// A pair is live if both its nodes have paths. With a paths at the even node and b at the odd one,
// it has a * b matches, and each path writes its far end into all of its own.
BEGIN_SHARED(JoinMemory)
  // By rank: a << 16 | b;   later, first match << 18 | a << 9 | b.
  SHARED_ARRAY(u32, pairs, ROW(JUNCTIONS));
  SHARED_PART(Ranking, ranking);
  SHARED_ARRAY(u32, ends, 2 * ROW(MATCHES));  // the low words, for even and odd paths in turn
  SHARED_WORD(matched);
  SHARED_ARRAY(u8, rests, ROW(RESTS));  // the length, which is even | the end's top bit
END_SHARED(JoinMemory)
