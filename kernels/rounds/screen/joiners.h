BEGIN_SHARED(Ranking)
  // As junctions.cl has them; later, the even one of each live junction.
  SHARED_ARRAY(u32, spots, ROW(NODE_WORDS));
  SHARED_ARRAY(u16, ranks, ROW(NODE_WORDS));  // of each word's first live junction
  SHARED_WORD(live);
  SHARED_WORD(joined);   // the edges at live junctions
  SHARED_WORD(balance);  // as in the tally
  SHARED_WORD(padding);
END_SHARED(Ranking)
