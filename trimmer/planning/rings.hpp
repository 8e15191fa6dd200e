#pragma once

#include "trimmer/planning/draft.hpp"

namespace corella {

// What a kernel would like of the rings of kernels/common/scatter.cl.
struct RingWishes {
  std::uint32_t quads = 0;
  std::uint32_t packet = 0;
  std::uint32_t bins = 0;
  // How a batch reaches the bins. What exceeds this is stored loose.
  double arriving = 1;    // its share that does, at most
  double clustering = 1;  // variance over mean; split's chunks leave some in what it writes
};

// Completes a row with the threads and rings nearest its wishes that the limits allow.
[[nodiscard]] KernelRow with_rings(KernelRow row, RingWishes wishes, const PlanRequest& request);

// Log2 of the groups that share a line, for about `groups` of them.
[[nodiscard]] unsigned spread_bits_for(double groups);

}  // namespace corella
