#include "trimmer/planning/arena.hpp"

#include <algorithm>

#include "trimmer/planning/geometry.hpp"

namespace corella {

Arena::Arena(unsigned parts, std::uint64_t capacity)
    : parts_{parts}, capacity_{capacity / kAlignment * kAlignment} {}

std::uint64_t Arena::bytes_for(std::uint64_t blocks, std::uint64_t block_bytes) const {
  return divide_up(blocks, parts_) * block_bytes;
}

Region Arena::place(std::string_view name, std::uint64_t bytes, const Lifetime& lifetime) {
  const auto gaps = gaps_during(lifetime);
  const auto gap = std::find_if(gaps.begin(), gaps.end() - 1,
                                [&](const Region& any) { return any.bytes >= bytes; });
  return inherit(name, gap->offset, bytes, lifetime);
}

Region Arena::inherit(std::string_view name, std::uint64_t offset, std::uint64_t bytes,
                      const Lifetime& lifetime) {
  const Region region{name, offset, round_up(bytes, kAlignment), lifetime};
  regions_.insert(std::ranges::upper_bound(regions_, offset, {}, &Region::offset), region);
  part_bytes_ = std::max(part_bytes_, region.end());
  return region;
}

std::uint64_t Arena::largest_gap(const Lifetime& lifetime, std::uint64_t limit) const {
  auto gaps = gaps_during(lifetime);
  gaps.back().bytes = std::max(limit, part_bytes_) - gaps.back().offset;
  return std::ranges::max(gaps, {}, &Region::bytes).bytes;
}

std::vector<Region> Arena::gaps_during(const Lifetime& lifetime) const {
  std::vector<Region> gaps;
  std::uint64_t offset = 0;
  for (const Region& region : regions_) {
    if (!region.lifetime.meets(lifetime)) continue;
    if (region.offset > offset) gaps.push_back({.offset = offset, .bytes = region.offset - offset});
    offset = std::max(offset, region.end());
  }
  gaps.push_back({.offset = offset, .bytes = part_bytes_ - offset});
  return gaps;
}

}  // namespace corella
