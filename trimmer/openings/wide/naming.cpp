#include "trimmer/openings/wide/naming.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace corella {
namespace {

constexpr unsigned kFewestLowBits = 7;  // a vector of the filter
constexpr unsigned kMostLowBits = 16;
// The filter may lack bits for the last names that have room, which are hardly ever given.
constexpr double kFilteredShare = 0.9;

KernelRow with_names(KernelRow row, const Geometry& names) {
  row.define("NAME_EDGE_BITS", names.edge_bits).define("NAME_LOW_BITS", names.low_bits());
  return row.define("NAME_FINES", names.fines());
}

KernelRow rename_row(KernelRow sieve, const Geometry& names) {
  sieve.name = "rename_nodes";
  sieve.stage = "rename";
  sieve.file = "kernels/openings/wide/rename.cl";
  sieve.traffic.swept.bytes = 1.0 / 8;
  sieve.traffic.taken.operations += 25;
  return with_names(sieve, names);
}

KernelRow restore_row(const PlanRequest& request, const KernelRow& sieve, const Geometry& names) {
  return with_names({.name = "restore_nodes",
                     .file = "kernels/openings/wide/restore.cl",
                     .geometry = request.geometry,
                     .threads = request.plain_threads(),
                     .constants = sieve.constants,
                     .stage = "restore"},
                    names);
}

}  // namespace

Naming::Start Naming::start_for(const PlanRequest& request, std::uint32_t cuts,
                                const Survival& survival) {
  const Geometry& graph = request.geometry;
  // By the time of the screen, a quarter as many fine buckets are full enough.
  const unsigned fine_bits = std::max(graph.fine_bits, 4U) - 2;
  PlanRequest named = request;
  for (unsigned round = 2;; ++round) {
    const double pairs = survival.joins_after(round) / ((graph.lines() * cuts) << fine_bits);
    const auto lows = 2 * cuts * static_cast<std::uint32_t>(room_for(pairs, pairs));
    const auto low_bits = std::max<unsigned>(kFewestLowBits, std::bit_width(lows - 1));
    if (low_bits > kMostLowBits) continue;
    named.geometry = {graph.line_bits + fine_bits + low_bits, graph.line_bits, fine_bits};
    const double filtered = 32.0 * named_sieve_row(named).constant("FILTER_WORDS");
    if (filtered >= kFilteredShare * lows * named.geometry.fines() ||
        round >= request.rounds.count) {
      return {round, named.geometry};
    }
  }
}

Naming Naming::plan(Draft& draft, const KernelRow& sieve, const Start& start) {
  Naming naming{.first_round = start.round,
                .rename = draft.add_kernel(rename_row(sieve, start.names)),
                .restore = draft.add_kernel(restore_row(draft.request, sieve, start.names))};
  const std::uint64_t bytes =
      draft.arena.bytes_for(std::uint64_t{draft.geometry.lines()} * sieve.constant("CUTS"),
                            std::uint64_t{4} * sieve.constant("FILTER_WORDS"));
  for (std::uint64_t& offset : naming.tables) {
    offset = draft.arena.place("names", bytes, Lifetime::from_round(start.round)).offset;
  }
  draft.request.geometry = start.names;
  return naming;
}

void Naming::restore_nodes(Schedule& schedule, const kernels::Grid& survivors) const {
  for (std::uint32_t side = 0; side < 2; ++side) {
    schedule.add_threads(restore, survivors.capacity,
                         kernels::WideStep{.out = survivors,
                                           .names_offset = tables.at(side),
                                           .round = schedule.steps.back().round,
                                           .side = side});
  }
}

}  // namespace corella
