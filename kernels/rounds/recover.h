BEGIN_SHARED(RecoveryMemory)
  SHARED_ARRAY(u32, filter, ROW(FILTER_WORDS));
END_SHARED(RecoveryMemory)
