BEGIN_SHARED(CollectMemory)
  SHARED_ARRAY(u16, replies,
               ROW(BUNDLE) * (ROW(FINES) * ROW(PLACES) + ROW(SPILLS)) / 16);  // by tile
END_SHARED(CollectMemory)
