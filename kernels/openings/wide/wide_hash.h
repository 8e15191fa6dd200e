BEGIN_SHARED(HashMemory)
  SHARED_PART(WideRings, rings);
  SHARED_WORD(quads);
  SHARED_ARRAY(u16, sizes, ROW(LINES) + 2);
END_SHARED(HashMemory)
