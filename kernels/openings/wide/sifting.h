BEGIN_SHARED(SieveMemory)
  SHARED_ARRAY(u32, filter, ROW(FILTER_WORDS));
  SHARED_WORD(abandoned);
  SHARED_ARRAY(u32, padding, 3);
END_SHARED(SieveMemory)
