// The bitmap and the staging area take turns in the first STAGING_WORDS. A table follows, with half
// a word for each fine bucket: its count in the tile, then its next place in the staging area, and
// last what turns a place into a slot. A word counts the staged edges.
BEGIN_SHARED(TiledSplitMemory)
  SHARED_WORD(abandoned);
  SHARED_ARRAY(u32, padding, 3);
  SHARED_ARRAY(u32, pool, ROW(STAGING_WORDS) + ROW(LINES) * ROW(FINES) / 2 + 4);
END_SHARED(TiledSplitMemory)
