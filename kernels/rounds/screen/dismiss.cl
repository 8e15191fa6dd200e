// dismiss: abandons a graph that the screen has not come to suspect of a cycle.
// Work:  one group.

#include "kernels/common/buckets.cl"
#include "kernels/rounds/screen/arguments.h"

KERNEL void dismiss(STEP_PARAMETERS(ScreenStep)) {
  if (thread_index() == 0 && counts[kTallySuspicions] == 0) *abandoned_id = graph_id;
}
