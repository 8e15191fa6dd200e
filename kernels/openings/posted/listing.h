BEGIN_SHARED(ListMemory)
  SHARED_ARRAY(u16, waiting, ROW(LINES) * ROW(WAITING_ROOM));  // by line, until they fill a packet
  SHARED_ARRAY(u32, sizes, 2 * ROW(LINES));                    // for even and odd batches
  SHARED_WORD(queued);                                         // in all batches so far
  SHARED_WORD(abandoned);
  SHARED_WORD(page_goes_on);  // of relist: the last batch that has another after it in its page
  SHARED_ARRAY(u16, queue, ROW(QUEUE_ROOM));  // the batch's wanted edges, so that no hash is wasted
END_SHARED(ListMemory)
