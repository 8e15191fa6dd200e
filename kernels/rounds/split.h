BEGIN_SHARED(SplitMemory)
  SHARED_PART(Rings, rings);
  SHARED_ARRAY(u32, packed, ROW(LINES));
  SHARED_ARRAY(u32, size, ROW(LINES));
  SHARED_WORD(largest);
END_SHARED(SplitMemory)
