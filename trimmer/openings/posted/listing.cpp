#include "trimmer/openings/posted/listing.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/shared_memory.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kMostSegmentPages = 256;  // what a tag has bits to number
constexpr std::uint32_t kOctetBytes = 17;         // with its tag
// A batch that brings a list fewer entries spends too long at its barriers.
constexpr double kFewestArrivals = 10;

std::uint32_t pages_of(const Geometry& geometry) { return geometry.fine_buckets(); }

// At most.
double share_alive(const Draft& draft, unsigned round) {
  return round == 1 ? 1 : draft.survival.room_after(round - 1, 1) / draft.survival.mean_after(0);
}

// The entries that one page brings to one list, at most on average.
double run_in(const Draft& draft, unsigned round) {
  return share_alive(draft, round) * (1U << draft.geometry.low_bits()) / draft.geometry.lines();
}

// How many octets a list starts ahead of the one that it replaces. It must stay behind the page
// that is being read, though its own pages may be longer for a while.
std::uint32_t head_start_in(const Draft& draft, unsigned round) {
  const double run = run_in(draft, round);
  return static_cast<std::uint32_t>(
      round_up(static_cast<std::uint64_t>(room_for(run, run) / 8) + 48, 8));
}

kernels::Lists with_lead(kernels::Lists lists, std::uint32_t lead) {
  lists.lead = lead;
  lists.stride = lead + lists.room;
  lists.line_stride =
      static_cast<std::uint32_t>(round_up(std::uint64_t{lists.segments} * lists.stride, 128));
  return lists;
}

KernelRow listing_row(const Draft& draft, bool every_edge, KernelRow row) {
  const std::uint32_t lines = draft.geometry.lines();
  row.shared = kernels::ListMemory::bytes;
  row.geometry = draft.geometry;
  // One large group on a multiprocessor makes longer packets than two would, and is faster.
  row.threads =
      draft.request.threads_for(std::clamp(4 * lines, 32U, draft.request.tuning.list_threads));
  return row.define("EVERY_EDGE", every_edge ? 1 : 0)
      .define("PACKET_OCTETS", std::min(4U, row.threads / lines));
}

// Makes room for a batch of `candidates`, each of which is hashed with this chance. Returns whether
// shared memory has it.
bool make_room(KernelRow& row, const PlanRequest& request, double candidates, double chance) {
  const double edges = candidates * chance;
  const double queued = std::min(candidates, room_for(edges, edges * (1 - chance)));
  const std::uint32_t left_over = (8 * row.constant("PACKET_OCTETS")) - 1;
  row.define("WAITING_ROOM", static_cast<std::uint32_t>(round_up(
                                 left_over + room_for_batch(edges / row.geometry.lines()), 8)));
  row.define("QUEUE_ROOM", row.constant("EVERY_EDGE") != 0
                               ? 2
                               : 2 * static_cast<std::uint32_t>(std::ceil(queued / 2)));
  return row.shared_bytes() <= request.most_shared_bytes();
}

// Returns false if they are as short as can be.
bool shorten_packets(KernelRow& row) {
  const std::uint32_t octets = row.constant("PACKET_OCTETS");
  row.define("PACKET_OCTETS", std::max(1U, octets / 2));
  return octets > 1;
}

}  // namespace

Listing Listing::of(const Draft& draft, unsigned round) {
  // Long lists need less margin. So they are as few as tags allow, and keep all multiprocessors
  // busy.
  const auto fewest = divide_up(pages_of(draft.geometry), kMostSegmentPages);
  return of(
      draft, round,
      std::min(kMostSegments, static_cast<std::uint32_t>(round_up(fewest, draft.multiprocessors))));
}

Listing Listing::of(const Draft& draft, unsigned round, std::uint32_t segments) {
  const Geometry& geometry = draft.geometry;
  // A small graph's lists get some pages each too, or they would be mostly margin.
  const auto pages = static_cast<std::uint32_t>(std::max<std::uint64_t>(
      std::min(16U, pages_of(geometry) / 2), divide_up(pages_of(geometry), segments)));
  const double run = run_in(draft, round);
  // A page's last octet is half full, or less if it is likely to be the only one.
  const double fillers = run < 8 ? 5 : 3.5;
  const double entries = room_for(pages * (run + fillers), pages * (run + 16), 8);

  kernels::Lists lists{.lines = geometry.lines(), .segment_pages = pages};
  lists.segments = static_cast<std::uint32_t>(divide_up(pages_of(geometry), pages));
  lists.room = static_cast<std::uint32_t>(round_up(static_cast<std::uint64_t>(entries / 8), 8));
  return {round, with_lead(lists, 0), run / (run + 3.5)};
}

Listing Listing::followed_until(const Draft& draft, unsigned last_round) const {
  std::uint32_t lead = 0;
  for (unsigned later = round + 1; later <= last_round; ++later)
    lead += head_start_in(draft, later);
  return {round, with_lead(lists, lead), filled};
}

Listing Listing::next(const Draft& draft) const {
  Listing listing = of(draft, round + 1);
  const std::uint32_t room = listing.lists.room;
  listing.lists = lists;
  listing.lists.lead -= head_start_in(draft, listing.round);
  listing.lists.room = std::min(room, lists.stride - listing.lists.lead);
  return listing;
}

std::uint64_t Listing::bytes_for(const Arena& arena, std::uint32_t lines) const {
  return arena.bytes_for(lines, std::uint64_t{kOctetBytes} * lists.line_stride);
}

void Listing::place_ends(Draft& draft, const Lifetime& lifetime) {
  const std::uint64_t bytes =
      draft.arena.bytes_for(pages_of(draft.geometry), std::uint64_t{4} * draft.geometry.lines());
  lists.ends_offset = draft.arena.place("ends of lists", bytes, lifetime).offset;
}

KernelRow Listing::list_row(const Draft& draft, std::uint32_t first_line) const {
  const bool every_edge = round == 1 && first_line == 0;
  KernelRow row = listing_row(
      draft, every_edge,
      {.name = "list",
       .file = "kernels/openings/posted/list.cl",
       .traffic = {.swept = every_edge ? Cost{} : Cost{.bytes = 1.0 / 8, .operations = 13},
                   .taken = {.bytes = kOctetBytes / (8 * filled), .hashes = 1, .operations = 8}}});
  const std::uint32_t page_words = 1U << (draft.geometry.low_bits() - 5);
  const double alive = share_alive(draft, round);
  do {
    const double fewest_edges =
        row.constant("PACKET_OCTETS") > 1 ? kFewestArrivals * draft.geometry.lines() : 0;
    for (auto batches = divide_up(page_words, row.threads);; ++batches) {
      const auto words = static_cast<std::uint32_t>(divide_up(page_words, batches));
      if (make_room(row.define("BATCH_WORDS", words), draft.request, 32.0 * words, alive))
        return row;
      if (words == 1 || 32 * words * alive < fewest_edges) break;
    }
  } while (shorten_packets(row));
  return row;
}

KernelRow Listing::relist_row(const Draft& draft) const {
  const double judged = draft.survival.mean_after(round - 2) / draft.survival.mean_after(0);
  const double surviving = std::min(1.0, share_alive(draft, round) / judged);
  KernelRow row = listing_row(
      draft, false,
      {.name = "relist",
       .file = "kernels/openings/posted/relist.cl",
       .traffic = {.swept = {.operations = 3},
                   .taken = {.bytes = (1 + (1 / surviving)) * kOctetBytes / (8 * filled),
                             .hashes = 1,
                             .operations = 16 + (24 / surviving)}}});
  do {
    for (const std::uint32_t turns : {2U, 1U}) {
      const double entries = 8.0 * turns * row.constant("PACKET_OCTETS") * draft.geometry.lines();
      if (make_room(row.define("TURNS", turns), draft.request, entries, surviving)) return row;
    }
  } while (shorten_packets(row));
  return row;
}

}  // namespace corella
