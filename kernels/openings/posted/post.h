BEGIN_SHARED(PostMemory)
  SHARED_ARRAY(u16, envelopes, ROW(FINES) * ROW(PLACES));
  SHARED_ARRAY(u32, sizes, ROW(FINES));
  SHARED_WORD(spilled);
  SHARED_ARRAY(u32, spills, ROW(SPILLS));  // as nodes
END_SHARED(PostMemory)
