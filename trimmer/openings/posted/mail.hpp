#pragma once

#include "trimmer/openings/posted/listing.hpp"

namespace corella {

// Judges the lists of one round, some lines at a time, and tags the entries that die.
// kernels/openings/posted/mail.cl explains the words.
struct Mail {
  static constexpr std::uint32_t kBundle = 8;

  [[nodiscard]] static Mail plan(Draft& draft, const Listing& listing, std::uint32_t lines_at_once);
  void schedule(Schedule& schedule, const kernels::Lists& slice, unsigned round) const;
  bool operator==(const Mail&) const = default;

  KernelId post = 0;
  KernelId judge = 0;
  KernelId collect = 0;
  std::uint32_t lines_at_once = 0;
  std::uint32_t tiles = 0;  // of a line
  std::uint32_t tile_octets = 0;
  Buckets spills;
  Region envelopes;
  Region receipts;
  Region replies;
  Region spill_replies;
};

}  // namespace corella
