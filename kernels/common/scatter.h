BEGIN_SHARED(Rings)
  SHARED_ARRAY(u32, words, ROW(BINS) * ROW(SLOTS));
  SHARED_ARRAY(u16, halves, ROW(BINS) * ROW(SLOTS));
  SHARED_ARRAY(u32, state, ROW(BINS));
  // bin << 24 | its quad in the ring << PLACE_BITS | its quad in the bucket,   for each packet
  SHARED_ARRAY(u32, leaving, ROW(SLOTS) / ROW(PACKET) * ROW(BINS));
  SHARED_WORD(packets);  // in all flushes so far
  SHARED_WORD(abandoned);
  SHARED_ARRAY(u32, padding, 2);
END_SHARED(Rings)
