// A bit for each edge of the page.
BEGIN_SHARED(DepositMemory)
  SHARED_ARRAY(u32, dead, ROW(BITMAP_WORDS));
  SHARED_ARRAY(u32, judged, ROW(SLICED) * ROW(BITMAP_WORDS) + 4);
END_SHARED(DepositMemory)
