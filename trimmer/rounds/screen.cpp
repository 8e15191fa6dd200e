#include "trimmer/rounds/screen.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace corella {
namespace {

constexpr std::uint32_t kRelayTiers =
    std::uint32_t{kernels::kGenerations} * kernels::kGenerationTiers;
constexpr std::uint32_t kMostMatches = 1U << 14;  // what join.cl has bits to number
constexpr std::uint32_t kMostTurns = 16;          // and registers to hold
constexpr std::uint32_t kFewestScratchLines = 4;
constexpr unsigned kLog2FewestTiers = 5;
constexpr double kPathBytes = 8;
// Variance over mean. Paths that share an end come and go together.
constexpr double kEdgeClustering = 3;
constexpr double kPathClustering = 8;
constexpr double kMatchClustering = 16;

// What has no room costs time and loses nothing, so these margins are slimmer than a bucket's.
std::uint32_t likely_room(double mean, double clustering) {
  const double room = mean + (5.5 * std::sqrt(clustering * mean)) + (10 * clustering);
  return static_cast<std::uint32_t>(round_up(static_cast<std::uint64_t>(room), 4));
}

// Larger tiers take fewer launches, and more of their paths need a relay.
unsigned tier_bits_for(const Brief& brief) {
  const Geometry& geometry = brief.geometry;
  const auto wanted = static_cast<unsigned>(std::countr_zero(brief.tuning.tier_buckets));
  const unsigned most =
      geometry.fine_bits + std::max(geometry.line_bits, kLog2FewestTiers) - kLog2FewestTiers;
  return std::min(wanted, most);
}

// The means of one bucket.
struct Load {
  double pairs;
  double matches;
};

std::optional<KernelRow> join_row(const Brief& brief, bool from_edges, std::uint32_t capacity,
                                  const Load& load, const Traffic& traffic) {
  const std::uint32_t threads =
      brief.threads_for(std::clamp(std::bit_ceil(capacity / brief.tuning.join_paths), 32U, 1024U));
  const std::uint32_t matches =
      likely_room(load.matches, from_edges ? kEdgeClustering : kMatchClustering);
  const auto turns = round_up(divide_up(capacity, threads), from_edges ? 4 : 1);
  const KernelRow row{.name = "join",
                      .file = "kernels/rounds/screen/join.cl",
                      .geometry = brief.geometry,
                      .threads = threads,
                      .constants = {{"FROM_EDGES", from_edges},
                                    {"RESTS", from_edges ? 4 : 2 * matches},
                                    {"TIER_BITS", tier_bits_for(brief)},
                                    {"TURNS", turns},
                                    {"NODE_WORDS", brief.geometry.fine_node_words()},
                                    {"PAIRS", std::max(32U, likely_room(load.pairs, 1))},
                                    {"MATCHES", matches}},
                      .traffic = traffic,
                      .stage = from_edges ? "join" : "rejoin"};
  const bool fits = matches < kMostMatches && turns <= kMostTurns &&
                    row.shared_bytes() <= brief.most_shared_bytes();
  return fits ? std::optional{row} : std::nullopt;
}

}  // namespace

std::uint64_t Screen::counts_bytes(const Brief& brief) {
  const Geometry& geometry = brief.geometry;
  const std::uint64_t relay_buckets = kRelayTiers << tier_bits_for(brief);
  return 4 * (geometry.fine_buckets() + (2 * (relay_buckets + geometry.cells())));
}

std::optional<Screen> Screen::plan(Draft& draft, unsigned round) {
  const Geometry& geometry = draft.brief.geometry;
  const unsigned tier_bits = tier_bits_for(draft.brief);
  const std::uint32_t buckets = geometry.fine_buckets();
  const std::uint32_t tiers = buckets >> tier_bits;
  const std::uint32_t relay_buckets = kRelayTiers << tier_bits;
  // Joining the edges gives this many paths, and joining those as many again.
  const double joined = draft.survival.joins_after(round - 1) / buckets;
  const double edges = draft.survival.mean_after(round - 1) / buckets;
  // So many paths have both ends in one tier, and add one at a relay.
  const double relay_share = (1 + std::log(tiers)) / tiers;
  const double paths = 2 * joined * (1 + relay_share);
  // Few of those reach a second relay within a cycle's length, but they crowd into few tiers.
  const double relayed = paths * std::min(0.5, 5 * relay_share);
  Screen screen{.round = round,
                .own_capacity = likely_room(paths, kPathClustering),
                .relay_capacity = likely_room(relayed, kPathClustering)};

  // Each node of a pair has a Poisson number of paths.
  const double all_pairs = draft.survival.mean_after(0) / 2 / buckets;
  const Load load{all_pairs * std::pow(std::expm1(-std::sqrt(joined / all_pairs)), 2), joined};
  const double out = joined / edges;
  const auto edges_row =
      join_row(draft.brief, true, Splitting::fine_room(draft, round).entries, load,
               {.taken = {.bytes = 6 + (out * kPathBytes), .operations = 90 + (out * 500)}});
  const auto paths_row =
      join_row(draft.brief, false, screen.own_capacity,
               {load.pairs * (1 + relay_share), joined * (1 + relay_share)},
               {.taken = {.bytes = 3 * out * kPathBytes, .operations = out * 600}});
  if (!edges_row || !paths_row) return std::nullopt;

  Arena arena = draft.arena;
  const Lifetime lifetime{{round, Moment::start}, {round, Moment::start}};
  const auto place = [&](std::string_view name, std::uint32_t count, std::uint32_t capacity) {
    return arena.place(name, arena.bytes_for(count, std::uint64_t{8} * capacity), lifetime);
  };
  screen.own = place("paths", buckets, screen.own_capacity);
  screen.relayed = place("relayed paths", relay_buckets, screen.relay_capacity);
  const std::uint64_t line_bytes = Splitting::line_bytes(draft, round);
  const std::uint64_t room = arena.largest_gap(lifetime, arena.capacity());
  if (!arena.fits() || room < kFewestScratchLines * line_bytes) return std::nullopt;
  const Region scratch = arena.place(
      "fine buckets", std::min(room, draft.brief.tuning.scratch_lines * line_bytes), lifetime);

  draft.arena = arena;
  screen.splitting = Splitting::plan(draft, round, scratch);
  screen.join_edges = draft.add_kernel(*edges_row);
  screen.join_paths = draft.add_kernel(*paths_row);
  screen.dismiss = draft.add_kernel({.name = "dismiss",
                                     .file = "kernels/rounds/screen/dismiss.cl",
                                     .geometry = geometry,
                                     .threads = draft.brief.plain_threads(),
                                     .constants = {{"TIER_BITS", tier_bits}},
                                     .stage = "rejoin"});
  screen.sizes_table = draft.add_counts(buckets + relay_buckets);
  screen.relays_table = draft.add_counts(relay_buckets);
  return screen;
}

void Screen::schedule(Schedule& schedule, Cells& cells) const {
  if (schedule.goal.cycle_length == 0 || schedule.goal.cycle_length > kLongestCycle) return;
  const KernelRow& row = schedule.plan.kernels[join_paths];
  const Geometry& geometry = row.geometry;
  kernels::ScreenStep step{.own_offset = own.offset,
                           .relay_offset = relayed.offset,
                           .own_capacity = own_capacity,
                           .relay_capacity = relay_capacity,
                           .sizes = sizes_table,
                           .relays = relays_table,
                           .cycle_length = schedule.goal.cycle_length,
                           .round = round};
  splitting.schedule(schedule, cells, 0, geometry.lines(),
                     [&](const kernels::Grid& fine, std::uint32_t first, std::uint32_t lines) {
                       step.in = fine;
                       step.first_bucket = first * geometry.fines();
                       schedule.add(join_edges, lines * geometry.fines(), step,
                                    1.0 * lines / geometry.lines());
                     });
  const std::uint32_t tier = 1U << row.constant("TIER_BITS");
  const std::uint32_t buckets = geometry.fine_buckets();
  for (step.first_bucket = 0; step.first_bucket < buckets + (kRelayTiers * tier);
       step.first_bucket += tier) {
    schedule.add(join_paths, tier, step, step.first_bucket < buckets ? 1.0 * tier / buckets : 0);
  }
  cells.counted = true;
  schedule.add(dismiss, 1, step);
  // A graph has a cycle of length L with a probability of about 1 / L.
  schedule.likelihood = 1.0 / step.cycle_length;
}

}  // namespace corella
