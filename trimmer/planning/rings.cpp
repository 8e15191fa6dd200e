#include "trimmer/planning/rings.hpp"

#include <algorithm>
#include <cmath>

namespace corella {
namespace {

constexpr std::uint32_t kLeastBatch = 4 * 32;
constexpr std::uint32_t kMostPackets = 4096;  // what scatter.cl has bits to number

// Room for a batch on top of what the last one left.
std::uint32_t slots_for(std::uint32_t batch, const RingWishes& wishes) {
  const double arrivals = wishes.arriving * batch / wishes.bins;
  const double slots =
      wishes.packet - 1.5 + arrivals + (2.4 * std::sqrt(wishes.clustering * arrivals));
  return wishes.packet * std::max(2U, static_cast<std::uint32_t>(std::ceil(slots / wishes.packet)));
}

}  // namespace

KernelRow with_rings(KernelRow row, RingWishes wishes, const Brief& brief) {
  row.threads = brief.threads_for(row.threads);
  const auto batch = [&] { return 4 * wishes.quads * row.threads; };
  const auto halve_batch = [&] { (wishes.quads > 1 ? wishes.quads : row.threads) /= 2; };
  while (batch() > std::max(kLeastBatch, 1U << brief.geometry.low_bits())) halve_batch();

  while (true) {
    const std::uint32_t slots = slots_for(batch(), wishes);
    row.define("QUADS", wishes.quads).define("BATCH", batch()).define("PACKET", wishes.packet);
    row.define("BINS", wishes.bins).define("SLOTS", slots);
    row.define("WITH_HALVES", wishes.with_halves ? 1 : 0);
    const bool numbered = wishes.bins * slots / wishes.packet <= kMostPackets;
    if (row.shared_bytes() <= brief.most_shared_bytes() && numbered) return row;
    // Smaller batches cost barriers, and smaller packets cost bandwidth, which is dearer.
    if (wishes.packet > 4 && slots == 2 * wishes.packet) {
      wishes.packet /= 2;
    } else if (batch() > kLeastBatch) {
      halve_batch();
    } else {
      return row;
    }
  }
}

unsigned spread_bits_for(double groups) {
  return groups < 2 ? 0 : static_cast<unsigned>(std::ilogb(groups));
}

}  // namespace corella
