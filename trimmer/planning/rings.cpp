#include "trimmer/planning/rings.hpp"

#include <algorithm>
#include <cmath>

namespace corella {
namespace {

constexpr std::uint32_t kLeastBatch = 4 * 32;
constexpr std::uint32_t kLeastPacket = 4;
constexpr std::uint32_t kMostSlots = 256;  // what scatter.cl has bits to number
// In standard deviations. With the tight margin, up to one entry in a hundred is stored loose.
constexpr double kAmpleMargin = 2.4;
constexpr double kTightMargin = 1.3;

std::uint32_t batch_of(const KernelRow& row, const RingWishes& wishes) {
  return 4 * wishes.quads * row.threads;
}

void halve_batch(KernelRow& row, RingWishes& wishes) {
  (wishes.quads > 1 ? wishes.quads : row.threads) /= 2;
}

// Gives each ring room for a batch on top of what the last one left, or returns false.
bool fit_rings(KernelRow& row, const RingWishes& wishes, const PlanRequest& request) {
  const double arrivals = wishes.arriving * batch_of(row, wishes) / wishes.bins;
  const auto slots_for = [&](double margin, std::uint32_t step) {
    const double slots =
        wishes.packet - 1.5 + arrivals + (margin * std::sqrt(wishes.clustering * arrivals));
    return step *
           static_cast<std::uint32_t>(std::ceil(std::max(slots, wishes.packet + 1.0) / step));
  };
  row.define("QUADS", wishes.quads).define("BATCH", batch_of(row, wishes));
  row.define("PACKET", wishes.packet).define("BINS", wishes.bins);
  const std::uint32_t fewest = slots_for(kTightMargin, 4);
  for (auto slots = slots_for(kAmpleMargin, wishes.packet); slots >= fewest; slots -= 4) {
    row.define("SLOTS", slots);
    if (slots <= kMostSlots && row.shared_bytes() <= request.most_shared_bytes()) return true;
  }
  return false;
}

}  // namespace

KernelRow with_rings(KernelRow row, RingWishes wishes, const PlanRequest& request) {
  row.threads = request.threads_for(row.threads);
  while (batch_of(row, wishes) > std::max(kLeastBatch, 1U << request.geometry.low_bits())) {
    halve_batch(row, wishes);
  }
  // Smaller batches cost barriers, and smaller packets cost bandwidth, which is dearer.
  for (;; wishes.packet /= 2) {
    const bool is_last = wishes.packet == kLeastPacket;
    const std::uint32_t least =
        std::max(kLeastBatch, is_last ? 0 : wishes.bins * wishes.packet / 2);
    KernelRow smaller = row;
    for (RingWishes fewer = wishes;; halve_batch(smaller, fewer)) {
      if (fit_rings(smaller, fewer, request)) return smaller;
      if (batch_of(smaller, fewer) <= least) break;
    }
    if (is_last) return smaller;
  }
}

unsigned spread_bits_for(double groups) {
  return groups < 2 ? 0 : static_cast<unsigned>(std::ilogb(groups));
}

}  // namespace corella
