// The bitmap has the pool's first NODE_WORDS, and the Sorter all from FREE_WORDS on.
BEGIN_SHARED(TiledTrimMemory)
  SHARED_WORD(abandoned);
  SHARED_ARRAY(u32, padding, 3);
  SHARED_ARRAY(u32, pool, ROW(FREE_WORDS) + 2 * ROW(STAGING) + ROW(WINDOW_BINS) + ROW(BINS) + 4);
END_SHARED(TiledTrimMemory)
