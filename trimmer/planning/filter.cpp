#include "trimmer/planning/filter.hpp"

#include <algorithm>

namespace corella {

KernelRow with_filter(KernelRow row, std::uint32_t bytes, const PlanRequest& request) {
  row.threads =
      request.threads_for(std::min(row.threads, std::max(32U, 4 * request.geometry.lines())));
  const std::uint32_t most = request.most_shared_bytes();
  const std::uint32_t spare = most - std::min(most, row.define("FILTER_WORDS", 0).shared_bytes());
  return row.define("FILTER_WORDS", std::max(1U, std::min(bytes, spare) / 16) * 4);
}

}  // namespace corella
