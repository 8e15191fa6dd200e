#pragma once

#include <optional>

#include "trimmer/planning/draft.hpp"

// How the screen's buckets and kernels are sized: `join` for Cuckatoo, and `splice` for Cuckaroo.
namespace corella {

// The order in which buckets are joined; see kernels/rounds/screen/paths.cl.
struct Tiers {
  [[nodiscard]] static Tiers of(const PlanRequest& request);

  [[nodiscard]] std::uint32_t relay_buckets() const { return relay_tiers << relay_bits; }
  bool operator==(const Tiers&) const = default;

  unsigned own_bits = 0;  // log2 of the buckets in one of the graph's own tiers
  unsigned relay_bits = 0;
  std::uint32_t relay_tiers = 0;
  std::uint32_t first_relay_tiers = 0;  // which take the relays that the own tiers make
};

struct Joining {
  // At the start of `round`; nothing if its buckets are too large for the device.
  [[nodiscard]] static std::optional<Joining> plan(const Draft& draft, unsigned round);

  Tiers tiers;
  KernelRow edges;
  KernelRow paths;
  std::uint32_t own_capacity = 0;
  std::uint32_t relay_capacity = 0;
};

}  // namespace corella
