BEGIN_SHARED(WideRings)
  SHARED_ARRAY(u32, words, ROW(WIDE_LINES) * ROW(RING_SLOTS));
  SHARED_ARRAY(u16, halves, ROW(WIDE_LINES) * ROW(RING_SLOTS));
  SHARED_ARRAY(u32, state, ROW(WIDE_LINES));
  SHARED_ARRAY(u32, spill_words, ROW(SPILLS));
  SHARED_ARRAY(u32, spill_tags, ROW(SPILLS));  // bin << 16 | half
  SHARED_WORD(spills);                         // in all batches so far
  SHARED_WORD(abandoned);
  SHARED_ARRAY(u32, padding, 2);
END_SHARED(WideRings)
