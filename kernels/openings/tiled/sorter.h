BEGIN_SHARED(Sorter)
  SHARED_ARRAY(u32, staging, 2 * ROW(STAGING));  // bin by bin
  SHARED_ARRAY(u32, shifts, ROW(WINDOW_BINS));   // from a staged place to a slot in the bucket
  SHARED_ARRAY(u32, counts, ROW(BINS));
  SHARED_WORD(staged);  // in all windows so far
  SHARED_ARRAY(u32, padding, 3);
END_SHARED(Sorter)
