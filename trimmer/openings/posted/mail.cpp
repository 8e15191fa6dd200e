#include "trimmer/openings/posted/mail.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/shared_memory.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kMostPlaces = 64;  // more gain little, and leave room for fewer groups
constexpr std::uint32_t kPlacesStep = 16;
constexpr std::uint32_t kJudgeTurns = 13;  // which take 52 of a thread's 64 registers
// Spills come in bursts, from the few envelopes that are far too small.
constexpr double kSpillClustering = 8;
constexpr double kEnvelopeBytes = 2.4;  // for each edge, with the spills

// The size of a tile and of its envelopes.
struct Shape {
  Shape(const Draft& draft, const Listing& listing, std::uint32_t envelope_places)
      : geometry{draft.geometry}, places{envelope_places} {
    const double wanted = places * draft.request.tuning.envelope_notes / 24.0;
    const auto octets =
        static_cast<std::uint32_t>(wanted * geometry.fines() / (8 * listing.filled));
    const std::uint32_t step = std::clamp(std::bit_floor(octets / 32), 1U, 32U);  // whole warps
    tile_octets = octets / step * step;
    tiles = tiles_for(listing);

    // The rooms do not depend on the round, so that all rounds run the same kernels.
    spilled = wanted / (1U << geometry.low_bits());
    double chance = std::exp(-wanted);
    for (std::uint32_t count = 1; count < 3 * places; ++count) {
      chance *= wanted / count;
      if (count > places) spilled += chance * (count - places);
    }
    tile_spills = static_cast<std::uint32_t>(round_up(room_for_spills_of(geometry.fines()), 32));
  }

  [[nodiscard]] std::uint32_t tiles_for(const Listing& listing) const {
    return static_cast<std::uint32_t>(divide_up(listing.places(), tile_octets));
  }
  [[nodiscard]] std::uint32_t room_for_spills_of(std::uint32_t envelopes) const {
    const double mean = spilled * envelopes;
    return static_cast<std::uint32_t>(room_for(mean, kSpillClustering * mean, kSpillClustering));
  }

  [[nodiscard]] KernelRow completed(KernelRow row) const {
    row.geometry = geometry;
    return row.define("PLACES", places)
        .define("SPILLS", tile_spills)
        .define("BUNDLE", Mail::kBundle);
  }

  Geometry geometry;
  std::uint32_t places;
  std::uint32_t tile_octets = 0;
  std::uint32_t tiles = 0;
  double spilled = 0;  // by an envelope, on average
  std::uint32_t tile_spills = 0;
};

// A small graph's tiles take several turns too.
std::uint32_t tile_threads_for(const PlanRequest& request, std::uint32_t wanted) {
  return request.threads_for(std::clamp(4 * request.geometry.fines(), 32U, wanted));
}

KernelRow post_row(const PlanRequest& request, const Shape& shape) {
  return shape.completed(
      {.name = "post",
       .file = "kernels/openings/posted/post.cl",
       .shared = kernels::PostMemory::bytes,
       .threads = tile_threads_for(request, request.tuning.post_threads),
       .traffic = {.taken = {.bytes = 4.2 + kEnvelopeBytes, .hashes = 1, .operations = 39}}});
}

// Its registers suffice for the most segments, so that a kernel serves every size of card.
KernelRow judge_row(const Draft& draft, const Shape& shape, unsigned round) {
  const std::uint32_t tiles =
      std::max(shape.tiles, shape.tiles_for(Listing::of(draft, round, Listing::kMostSegments)));
  const std::uint32_t octets = tiles * shape.places / 8;
  const std::uint32_t threads = draft.request.threads_for(
      std::clamp(std::bit_ceil(((octets - 1) / kJudgeTurns) + 1), 32U, 1024U));
  return shape.completed(
      {.name = "judge",
       .file = "kernels/openings/posted/judge.cl",
       .shared = kernels::JudgeMemory::bytes,
       .threads = threads,
       .constants = {{"TURNS", divide_up(octets, threads)},
                     {"NODE_WORDS", draft.geometry.fine_node_words()}},
       .traffic = {.taken = {.bytes = kEnvelopeBytes * 17 / 16, .operations = 36}}});
}

KernelRow collect_row(const PlanRequest& request, const Shape& shape) {
  return shape.completed({.name = "collect",
                          .file = "kernels/openings/posted/collect.cl",
                          .shared = kernels::CollectMemory::bytes,
                          .threads = tile_threads_for(request, 512),
                          .traffic = {.taken = {.bytes = 2.3, .operations = 20}}});
}

Shape largest_shape(const Draft& draft, const Listing& listing) {
  for (std::uint32_t places = kMostPlaces;; places -= kPlacesStep) {
    const Shape shape{draft, listing, places};
    if (places == kPlacesStep ||
        post_row(draft.request, shape).shared_bytes() <= draft.request.shared_bytes_of_two())
      return shape;
  }
}

Mail placed(Arena& arena, const Listing& listing, const Shape& shape, std::uint32_t lines) {
  const Moment middle{listing.round, Moment::middle};
  const auto place = [&](std::string_view name, std::uint64_t blocks, std::uint64_t block_bytes) {
    return arena.place(name, arena.bytes_for(blocks, block_bytes), {middle, middle});
  };
  const std::uint64_t buckets = std::uint64_t{lines} * shape.geometry.fines();
  const std::uint64_t replies = round_up(shape.tiles, Mail::kBundle);
  const Room spill_room = Room::of(shape.room_for_spills_of(shape.tiles));
  return {.lines_at_once = lines,
          .tiles = shape.tiles,
          .tile_octets = shape.tile_octets,
          .spills = {place("spills", buckets, spill_room.bytes()).offset, spill_room},
          .envelopes = place("envelopes", buckets, std::uint64_t{2} * shape.places * shape.tiles),
          .receipts = place("receipts", lines, std::uint64_t{16} * listing.places()),
          .replies = place("replies", buckets, replies * shape.places / 8),
          .spill_replies = place("replies to spills", lines, replies * shape.tile_spills / 8)};
}

}  // namespace

Mail Mail::plan(Draft& draft, const Listing& listing, std::uint32_t lines_at_once) {
  const Shape shape = largest_shape(draft, listing);
  Mail mail = placed(draft.arena, listing, shape, lines_at_once);
  mail.spills.table = draft.add_counts(draft.geometry.cells());
  mail.post = draft.add_kernel(post_row(draft.request, shape));
  mail.judge = draft.add_kernel(judge_row(draft, shape, listing.round));
  mail.collect = draft.add_kernel(collect_row(draft.request, shape));
  return mail;
}

void Mail::schedule(Schedule& schedule, const kernels::Lists& slice, unsigned round) const {
  const Geometry& geometry = schedule.plan.geometry;
  kernels::MailStep step{.lists = slice,
                         .envelopes_offset = envelopes.offset,
                         .receipts_offset = receipts.offset,
                         .replies_offset = replies.offset,
                         .spill_replies_offset = spill_replies.offset,
                         .tiles = tiles,
                         .tile_octets = tile_octets,
                         .round = round};
  const auto bundles = static_cast<std::uint32_t>(divide_up(tiles, kBundle));
  const std::uint32_t end = slice.first_line + slice.lines;
  for (step.first_line = slice.first_line; step.first_line < end;
       step.first_line += lines_at_once) {
    const std::uint32_t lines = std::min(lines_at_once, end - step.first_line);
    const double share = 1.0 * lines / geometry.lines();
    step.spills = schedule.grid(spills, geometry.fines(), step.first_line);
    step.spills.loose_counts = 0;
    schedule.add(post, lines * tiles, step, share);
    schedule.add(judge, lines * geometry.fines(), step, share);
    schedule.add(collect, lines * bundles, step, share);
  }
}

}  // namespace corella
