#include "trimmer/openings/tiled/tiled.hpp"

#include <algorithm>

#include "support/format.hpp"
#include "trimmer/rounds/splitting.hpp"

namespace corella {
namespace {

constexpr unsigned kFewestRounds = 3;
constexpr unsigned kMostRounds = 8;
constexpr std::uint32_t kMostSlices = 4;  // with more, the second round still needs as much memory
// Edges that met at a node live and die together.
constexpr double kCutClustering = 3;

Buckets place_cuts(Draft& draft, std::uint32_t all_cuts, std::uint32_t cuts,
                   unsigned after_rounds) {
  const std::uint64_t shares =
      edge_count(draft.geometry.edge_bits) / nodes_in_a_cut(draft.geometry, all_cuts);
  const Room room = Room::of(
      draft.survival.room_after(after_rounds, shares, after_rounds > 1 ? kCutClustering : 1));
  const Region region = draft.arena.place("cuts", draft.arena.bytes_for(cuts, room.bytes()),
                                          Lifetime::of_rounds(after_rounds, after_rounds + 1));
  return {region.offset, room, draft.add_counts(all_cuts)};
}

Buckets place_buckets(Draft& draft, std::string_view name, std::uint32_t buckets, Room room,
                      const Lifetime& lifetime) {
  const Region region =
      draft.arena.place(name, draft.arena.bytes_for(buckets, room.bytes()), lifetime);
  return {region.offset, room, draft.add_table()};
}

// LaterRounds takes them over after `round`.
Buckets place_cells(Draft& draft, unsigned round) {
  const std::uint32_t cells = draft.geometry.cells();
  return place_buckets(draft, "cells", cells, draft.cell_room_after(round),
                       Lifetime::of_rounds(round, round));
}

Buckets place_survivors(Draft& draft, const TiledChoice& choice, std::uint32_t cuts,
                        unsigned round) {
  if (round < choice.rounds) return place_cuts(draft, cuts, cuts, round);
  if (!choice.ends_split) return place_cells(draft, round);
  return place_buckets(draft, "fine buckets", draft.geometry.fine_buckets(),
                       Splitting::fine_room(draft, round + 1),
                       Lifetime::of_rounds(round, round + 1));
}

// Each thread has 16 bits for each tile of a cut.
std::uint32_t latecomers_bytes_of(const TiledOpening& tiled, const Draft& draft) {
  std::uint64_t bytes = 0;
  Room in = tiled.seeded.room;
  for (const auto& [trim, out] : tiled.rounds) {
    const KernelRow& row = draft.kernels[trim];
    bytes = std::max(
        bytes, 2 * round_up(divide_up(in.entries, 4ULL * row.constant("QUADS")), row.threads));
    in = out.room;
  }
  return static_cast<std::uint32_t>(bytes);
}

// Whichever line writes, bucket `column` is that cut.
kernels::Grid grid_of_cuts(const Buckets& buckets, std::uint32_t first_cut = 0) {
  return {.offset = buckets.offset,
          .column_stride = 1,
          .origin = first_cut,
          .counts = buckets.table,
          .count_column_stride = 1,
          .capacity = buckets.room.entries};
}

}  // namespace

std::vector<TiledChoice> TiledOpening::choices(const PlanRequest& request) {
  const unsigned most = std::min(kMostRounds, request.rounds.count);
  const unsigned asked = std::min(request.tuning.tile_rounds, most);
  const std::uint32_t cuts = cuts_of_a_line(request);
  const bool may_split = request.tuning.tile_split != 0 && has_room_to_split(request, cuts);
  std::vector<Choice> all;
  for (unsigned rounds = asked > 0 ? asked : std::clamp(most - 1, 1U, kFewestRounds);
       rounds <= (asked > 0 ? asked : most); ++rounds) {
    for (std::uint32_t slices = 1; slices <= kMostSlices; ++slices) {
      // A second workspace gains less than any slicing loses.
      for (unsigned workspaces = 1; workspaces <= (slices == 1 ? request.most_workspaces() : 1);
           ++workspaces) {
        Choice choice{.workspaces = workspaces, .rounds = rounds, .cuts = cuts, .slices = slices};
        all.push_back(choice);
        choice.ends_split = true;
        if (may_split && rounds < request.rounds.count) all.push_back(choice);
      }
    }
  }
  return all;
}

TiledOpening TiledOpening::plan(Draft& draft, const Choice& choice) {
  const std::uint32_t cuts = choice.cuts * draft.geometry.lines();
  TiledOpening tiled{.cuts = cuts,
                     .slice_cuts = static_cast<std::uint32_t>(divide_up(cuts, choice.slices)),
                     .seed = draft.add_kernel(tiled_seed_row(draft, choice)),
                     .cached_edges = draft.request.limits.cache_bytes / 4};
  // The seeded cuts come after the first round's survivors, so that the second's can follow them.
  for (unsigned round = 1; round <= choice.rounds; ++round) {
    const bool splits = choice.ends_split && round == choice.rounds;
    const KernelRow row =
        splits ? tiled_split_row(draft, choice, round) : tiled_trim_row(draft, choice, round);
    tiled.rounds.push_back({draft.add_kernel(row), place_survivors(draft, choice, cuts, round)});
    if (round == 1) tiled.seeded = place_cuts(draft, cuts, tiled.slice_cuts, 0);
  }
  if (choice.ends_split) tiled.later_cells = place_cells(draft, choice.rounds);

  tiled.latecomers_bytes = latecomers_bytes_of(tiled, draft);
  const auto bytes =
      draft.arena.bytes_for(std::min(cuts, draft.multiprocessors), tiled.latecomers_bytes);
  tiled.latecomers_offset =
      draft.arena.place("latecomers", bytes, Lifetime::of_rounds(1, choice.rounds)).offset;
  return tiled;
}

WholeEdges TiledOpening::whole_edges() const {
  const Buckets cells = later_cells.value_or(rounds.back().out);
  return {static_cast<unsigned>(rounds.size()) + 1, cells.offset, cells.room,
          later_cells ? std::optional{rounds.back().out} : std::nullopt};
}

Cells TiledOpening::schedule(Schedule& schedule) const {
  const Geometry& geometry = schedule.plan.geometry;
  const auto out_of = [&](unsigned round) {
    const Buckets& out = rounds[round - 1].out;
    if (round < rounds.size()) return grid_of_cuts(out);
    return schedule.grid(out, later_cells ? geometry.fines() : geometry.lines());
  };
  const auto add_trim = [&](const kernels::Grid& in, unsigned round, std::uint32_t first,
                            std::uint32_t count) {
    const kernels::TiledStep step{.in = in,
                                  .out = out_of(round),
                                  .latecomers_offset = latecomers_offset,
                                  .latecomers_bytes = latecomers_bytes,
                                  .first_cut = first,
                                  .cuts = count,
                                  .round = round,
                                  .cached_edges = cached_edges};
    schedule.add(rounds[round - 1].trim, std::min(schedule.multiprocessors, count), step,
                 1.0 * count / cuts);
  };
  const auto seed_groups = static_cast<std::uint32_t>(
      divide_up(edge_count(geometry.edge_bits) / kBlockEdges, schedule.plan.kernels[seed].threads));
  for (std::uint32_t first = 0; first < cuts; first += slice_cuts) {
    const std::uint32_t count = std::min(slice_cuts, cuts - first);
    const kernels::Grid slice = grid_of_cuts(seeded, first);
    schedule.add(seed, seed_groups,
                 kernels::TiledStep{.out = slice, .first_cut = first, .cuts = count, .round = 1},
                 1.0 * count / cuts);
    add_trim(slice, 1, first, count);
  }
  unsigned round = 1;
  for (; round < rounds.size(); ++round) add_trim(out_of(round), round + 1, 0, cuts);
  return {later_cells ? schedule.grid(*later_cells, geometry.lines()) : transposed(out_of(round))};
}

std::string TiledOpening::description() const {
  return formatted("tiled until round {}{}, cuts {}, slices {}", rounds.size(),
                   later_cells ? " into fine buckets" : "", cuts, divide_up(cuts, slice_cuts));
}

}  // namespace corella
