// A batch's survivors wait here, so that no thread spends a hash on a dead edge.
BEGIN_SHARED(Queue)
  SHARED_WORD(arrivals);  // in all batches so far
  SHARED_ARRAY(u32, edges, ROW(HASH_FAR_END) * ROW(BATCH) + 1);
  SHARED_ARRAY(u16, lows, ROW(HASH_FAR_END) * ROW(BATCH) + 2);
END_SHARED(Queue)

BEGIN_SHARED(TrimMemory)
  SHARED_PART(Rings, rings);
  SHARED_ARRAY(u32, nodes, ROW(BITMAP_WORDS));
  SHARED_PART(Queue, queue);
END_SHARED(TrimMemory)
