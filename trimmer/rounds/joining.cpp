#include "trimmer/rounds/joining.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "kernels/shared_memory.hpp"
#include "trimmer/rounds/splitting.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kMostMatches = 1U << 14;  // what join.cl has bits to number
constexpr std::uint32_t kMostTurns = 16;          // and registers to hold
constexpr unsigned kLog2FewestTiers = 5;
constexpr double kPathBytes = 8;
// Variance over mean. Paths that share an end come and go together, most of all after a join.
constexpr double kEdgeClustering = 3;
constexpr double kPathClustering = 8;
constexpr double kMatchClustering = 16;

// What has no room costs time and loses nothing, so these margins are slimmer than a bucket's.
std::uint32_t likely_room(double mean, double clustering) {
  const double room = mean + (5.5 * std::sqrt(clustering * mean)) + (10 * clustering);
  return static_cast<std::uint32_t>(round_up(static_cast<std::uint64_t>(room), 4));
}

// What is known of a fine bucket, each of whose nodes has a Poisson number of edges.
struct Intake {
  Intake(const Draft& draft, unsigned round)
      : request{draft.request},
        tiers{Tiers::of(request)},
        capacity{Splitting::fine_room(draft, round).entries},
        nodes{draft.survival.mean_after(0) / request.geometry.fine_buckets()},
        edges{draft.survival.mean_after(round - 1) / request.geometry.fine_buckets()},
        degree{draft.survival.degree_after(round - 1)} {}

  // So many paths have both ends in one tier, and need a relay.
  [[nodiscard]] double relay_share() const {
    const double own_tiers = request.geometry.fine_buckets() >> tiers.own_bits;
    return (1 + std::log(own_tiers)) / own_tiers;
  }

  PlanRequest request;
  Tiers tiers;
  std::uint32_t capacity;
  double nodes;
  double edges;
  double degree;
};

// Completes a row with what join and splice have in common. A bucket's edges give `joined` paths,
// and joining those gives about as many again.
KernelRow joining_row(KernelRow row, const Intake& intake, bool from_edges, std::uint32_t capacity,
                      double junctions, double joined) {
  const auto& [geometry, rounds, limits, tuning] = intake.request;
  const double out = joined / intake.edges;
  row.geometry = geometry;
  row.threads = intake.request.threads_for(
      std::clamp(std::bit_ceil(capacity / tuning.join_paths), 32U, 1024U));
  row.constants.insert(row.constants.end(),
                       {{"FROM_EDGES", from_edges},
                        {"TIER_BITS", intake.tiers.own_bits},
                        {"RELAY_TIER_BITS", intake.tiers.relay_bits},
                        {"RELAY_TIERS", intake.tiers.relay_tiers},
                        {"FIRST_RELAY_TIERS", intake.tiers.first_relay_tiers},
                        {"TURNS", round_up(divide_up(capacity, row.threads), from_edges ? 4 : 1)},
                        {"NODE_WORDS", geometry.fine_node_words()},
                        {"JUNCTIONS", round_up(std::max(32U, likely_room(junctions, 1)), 16)}});
  row.traffic.taken = from_edges
                          ? Cost{.bytes = 6 + (out * kPathBytes), .operations = 90 + (out * 500)}
                          : Cost{.bytes = 3 * out * kPathBytes, .operations = out * 600};
  row.stage = from_edges ? "join" : "rejoin";
  return row;
}

std::optional<Joining> joins(const Intake& intake) {
  const double pairs = intake.nodes / 2 * std::pow(std::expm1(-intake.degree), 2);
  const double joined = intake.nodes / 2 * intake.degree * intake.degree;
  const double growth = 1 + intake.relay_share();
  const double paths = 2 * joined * growth;
  // Few paths reach a second relay within a cycle's length, but they crowd into few tiers.
  const double relayed = paths * std::min(0.5, 5 * intake.relay_share());
  const auto row = [](std::uint32_t matches, std::uint32_t rests) {
    return KernelRow{.name = "join",
                     .file = "kernels/rounds/screen/join.cl",
                     .shared = kernels::JoinMemory::bytes,
                     .constants = {{"MATCHES", matches}, {"RESTS", rests}}};
  };
  const std::uint32_t capacity = likely_room(paths, kPathClustering);
  const std::uint32_t matches = likely_room(growth * joined, kMatchClustering);
  if (matches >= kMostMatches) return std::nullopt;
  return Joining{
      intake.tiers,
      joining_row(row(likely_room(joined, kEdgeClustering), 4), intake, true, intake.capacity,
                  pairs, joined),
      joining_row(row(matches, 2 * matches), intake, false, capacity, growth * pairs, joined),
      capacity, likely_room(relayed, kPathClustering)};
}

Joining splices(const Intake& intake) {
  const double degree = intake.degree;
  const double live = intake.nodes * (1 - (std::exp(-degree) * (1 + degree)));
  const double with_two = intake.nodes * std::exp(-degree) * degree * degree / 2;
  const double paths = intake.nodes * degree * -std::expm1(-degree);  // at the live nodes
  const double at_forks = paths - (2 * with_two);
  const double branches = at_forks - (live - with_two);
  // Most paths end before their relay's turn. The shares are fitted to the fullest tier.
  const double relayed = ((0.75 * at_forks) + (0.4 * intake.relay_share() * paths)) *
                         intake.request.geometry.fine_buckets() /
                         (intake.tiers.first_relay_tiers << intake.tiers.relay_bits);
  const auto row = [](double mean_branches) {
    return KernelRow{.name = "splice",
                     .file = "kernels/rounds/screen/splice.cl",
                     .shared = kernels::SpliceMemory::bytes,
                     .constants = {{"BRANCHES", likely_room(mean_branches, kEdgeClustering)}}};
  };
  const double joined = with_two + at_forks;
  return {intake.tiers, joining_row(row(branches), intake, true, intake.capacity, live, joined),
          joining_row(row(std::max(branches, relayed / 4)), intake, false,
                      likely_room(std::max(paths, relayed), kEdgeClustering),
                      std::max(live, relayed / 2), joined),
          likely_room(paths, kEdgeClustering), likely_room(relayed, kEdgeClustering)};
}

}  // namespace

// Larger tiers take fewer launches, and more of their paths need a relay.
Tiers Tiers::of(const PlanRequest& request) {
  const Geometry& geometry = request.geometry;
  const auto wanted = static_cast<unsigned>(std::countr_zero(request.tuning.tier_buckets));
  const unsigned most =
      geometry.fine_bits + std::max(geometry.line_bits, kLog2FewestTiers) - kLog2FewestTiers;
  const unsigned bits = std::min(wanted, most);
  if (geometry.family == Family::cuckatoo) return {bits, bits, 40, 8};
  // Cuckaroo's buckets are half as large. Its forks are put off again and again, and CR29's last
  // ones go after about 50 tiers.
  return {std::min(wanted + 1, most), bits, 60, 16};
}

std::optional<Joining> Joining::plan(const Draft& draft, unsigned round) {
  const Intake intake{draft, round};
  const auto joining = draft.geometry.family == Family::cuckaroo ? splices(intake) : joins(intake);
  const auto fits = [&](const KernelRow& row) {
    return row.constant("TURNS") <= kMostTurns &&
           row.shared_bytes() <= draft.request.most_shared_bytes();
  };
  return joining && fits(joining->edges) && fits(joining->paths) ? joining : std::nullopt;
}

}  // namespace corella
