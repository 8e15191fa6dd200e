#include "tests/trimmer/footprint.hpp"

#include <map>

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

using Footprints = std::map<std::string_view, std::function<Footprint()>>;

Extent blocks_at(std::uint64_t offset, std::uint64_t blocks, std::uint64_t bytes,
                 const Plan& plan) {
  return {offset, offset + (divide_up(blocks, plan.arena.parts()) * bytes)};
}

Extent bitmap_at(std::uint64_t offset, const Plan& plan) {
  return {offset, offset + (edge_count(plan.geometry.edge_bits) / 8 / plan.arena.parts())};
}

Footprint posted_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const auto on = arguments_of<kernels::PostedStep>(step);
  const std::uint64_t walkers = row.constant("WALKERS");
  const std::uint64_t numbers =
      round_up(std::uint64_t{on.tiles} * on.routes, row.constant("BUNDLE"));
  const auto alive = bitmap_at(on.alive, plan);
  const auto labels =
      blocks_at(on.labels, on.routes, 16 * walkers * (on.rows + kernels::kSpareRows), plan);
  const auto envelopes = blocks_at(on.envelopes, row.constant("MAILBOXES"), 64 * numbers, plan);
  const auto replies = blocks_at(on.replies, row.constant("MAILBOXES"), 4 * numbers, plan);
  const auto receipts = blocks_at(on.receipts, numbers, 8 * walkers * row.constant("QUADS"), plan);
  const auto verdicts = blocks_at(on.verdicts, std::uint64_t{on.routes} * row.constant("SLICES"),
                                  4 * walkers * on.tiles, plan);
  const Moment middle{step.round, Moment::middle};
  return std::map<std::string_view, Footprint>{
      {"label_all", {{}, {labels}, {step.round, Moment::start}}},
      {"label", {{alive}, {labels}, {step.round, Moment::start}}},
      {"post", {{labels}, {envelopes, receipts}, middle}},
      {"judge", {{envelopes}, {replies}, middle}},
      {"collect", {{receipts, replies}, {verdicts}, middle}},
      {"deposit", {{labels, verdicts}, {alive}, {step.round, Moment::end}}}}
      .at(row.name);
}

Footprint tiled_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const auto on = arguments_of<kernels::TiledStep>(step);
  const auto slice = [&](const kernels::Grid& grid) {
    return extent_of(grid, 0, 1, on.first_cut, on.cuts, plan);
  };
  const Moment middle{step.round, Moment::middle};
  if (row.name == "tiled_seed") return {{}, {slice(on.out)}, middle};
  return {
      {slice(on.in)},
      {extent_of(on.out, 0, plan.geometry.lines(), 0,
                 row.name == "tiled_split" ? plan.geometry.fines() : row.constant("BINS"), plan),
       blocks_at(on.latecomers_offset, step.groups, on.latecomers_bytes, plan)},
      middle};
}

Footprint screen_footprint(const Step& step, const Plan& plan) {
  const auto on = arguments_of<kernels::ScreenStep>(step);
  const KernelRow& row = plan.kernels[step.kernel];
  if (row.name == "dismiss") return {.moment = {step.round, Moment::start}};
  const std::uint32_t fines = row.geometry.fines();
  const std::uint64_t relay_buckets = std::uint64_t{row.constant("RELAY_TIERS")}
                                      << row.constant("RELAY_TIER_BITS");
  Footprint footprint{.written = {blocks_at(on.own_offset, row.geometry.fine_buckets(),
                                            std::uint64_t{8} * on.own_capacity, plan),
                                  blocks_at(on.relay_offset, relay_buckets,
                                            std::uint64_t{8} * on.relay_capacity, plan)},
                      .moment = {step.round, Moment::start}};
  if (step.kernel == must(plan.later.screen).join_edges) {
    footprint.read = {
        extent_of(on.in, on.first_bucket / fines, step.groups / fines, 0, fines, plan)};
  }
  return footprint;
}

Footprint grid_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const kernels::GridStep on = grid_step_of(step);
  const std::uint32_t all = plan.geometry.lines();
  const std::uint32_t wide = plan.choice.cuts * all;
  const std::uint32_t fines = row.geometry.fines();
  const auto lines = [&](const kernels::Grid& grid, std::uint32_t crosses) {
    return extent_of(grid, on.first_line, on.lines, 0, crosses, plan);
  };
  const auto slice = [&](const kernels::Grid& grid) {
    return extent_of(grid, 0, all, on.first_line, on.lines, plan);
  };
  const auto whole = [&](const kernels::Grid& grid, std::uint32_t down, std::uint32_t across) {
    return extent_of(grid, 0, down, 0, across, plan);
  };
  const auto web = [](const kernels::Grid& grid) {
    return Extent{grid.offset, grid.offset + (std::uint64_t{48} * grid.capacity)};
  };
  const auto names = [&] {
    return blocks_at(on.names_offset, wide, std::uint64_t{4} * row.constant("FILTER_WORDS"), plan);
  };
  const auto bitmap = bitmap_at(on.alive_offset, plan);
  const auto bitmap_if = [&](bool used) {
    return used ? std::vector{bitmap} : std::vector<Extent>{};
  };
  const Footprints footprints{
      {"revive", [&] { return Footprint{{}, {bitmap}}; }},
      {"seed", [&] { return Footprint{bitmap_if(step.round > 1), {slice(on.out)}}; }},
      {"strike", [&] { return Footprint{{slice(on.in)}, {bitmap}}; }},
      {"wide_seed", [&] { return Footprint{{}, {whole(on.out, all, wide)}}; }},
      {"wide_hash",
       [&] { return Footprint{{whole(on.in, wide, all)}, {whole(on.out, wide, wide)}}; }},
      {"split", [&] { return Footprint{{lines(on.in, all)}, {lines(on.out, fines)}}; }},
      {"trim", [&] { return Footprint{{lines(on.in, fines)}, {lines(on.out, all)}}; }},
      {"sieve",
       [&] {
         return Footprint{{lines(on.in, on.crosses)}, {lines(on.out, on.crosses / on.merged)}};
       }},
      {"rename_nodes",
       [&] {
         return Footprint{{lines(on.in, on.crosses)},
                          {lines(on.out, on.crosses / on.merged), names()}};
       }},
      {"restore_nodes", [&] { return Footprint{{names()}, {}}; }},
      {"tail", [&] { return Footprint{{lines(on.in, all)}, {lines(on.out, all)}}; }},
      {"gather", [&] { return Footprint{{lines(on.in, all)}, {}}; }},
      {"peel_clear", [&] { return Footprint{{}, {web(on.out)}}; }},
      {"peel_link", [&] { return Footprint{{whole(on.in, all, all)}, {web(on.out)}}; }},
      {"peel", [&] { return Footprint{{}, {web(on.in)}}; }},
      {"peel_gather", [&] { return Footprint{{web(on.in)}, {}}; }}};
  Footprint footprint = footprints.at(row.name)();
  const auto& screen = plan.later.screen;
  const bool screens = screen && step.round == screen->round && row.name == "split" &&
                       on.out.counts == screen->splitting.fine.table;
  footprint.moment = {step.round, screens ? Moment::start : Moment::middle};
  return footprint;
}

}  // namespace

kernels::GridStep grid_step_of(const Step& step) { return arguments_of<kernels::GridStep>(step); }

Extent extent_of(const kernels::Grid& grid, std::uint32_t first_line, std::uint32_t lines,
                 std::uint32_t first_cross, std::uint32_t crosses, const Plan& plan) {
  const auto start_of = [&](std::uint64_t line, std::uint64_t cross) {
    const auto number = (line * grid.line_stride) + (cross * grid.cross_stride) - grid.origin;
    return grid.offset + (number / plan.arena.parts() * 6 * grid.capacity);
  };
  return {start_of(first_line, first_cross),
          start_of(first_line + lines - 1, first_cross + crosses - 1) +
              (std::uint64_t{6} * grid.capacity)};
}

Footprint footprint_of(const Step& step, const Plan& plan) {
  const std::string_view file = plan.kernels[step.kernel].file;
  if (file.starts_with("kernels/openings/posted/")) return posted_footprint(step, plan);
  if (file.starts_with("kernels/openings/tiled/")) return tiled_footprint(step, plan);
  if (file.starts_with("kernels/rounds/screen/")) return screen_footprint(step, plan);
  return grid_footprint(step, plan);
}

}  // namespace corella::test
