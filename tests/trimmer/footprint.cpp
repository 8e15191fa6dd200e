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

// Of some of the slice's lines.
Extent lists_of(const kernels::Lists& lists, std::uint32_t first_line, std::uint32_t lines,
                const Plan& plan) {
  const std::uint64_t bytes = std::uint64_t{17} * lists.line_stride;
  const std::uint32_t first = first_line - lists.first_line;
  return {lists.offset + (first / plan.arena.parts() * bytes),
          blocks_at(lists.offset, first + lines, bytes, plan).end};
}

Footprint mail_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const auto on = arguments_of<kernels::MailStep>(step);
  const std::uint32_t fines = plan.geometry.fines();
  const auto lines = static_cast<std::uint32_t>(step.share * plan.geometry.lines());
  const std::uint64_t buckets = std::uint64_t{lines} * fines;
  const std::uint64_t bundled = round_up(on.tiles, row.constant("BUNDLE"));
  const auto lists = lists_of(on.lists, on.first_line, lines, plan);
  const auto envelopes =
      blocks_at(on.envelopes_offset, buckets, 2ULL * row.constant("PLACES") * on.tiles, plan);
  const auto spills = extent_of(on.spills, on.first_line, lines, 0, fines, plan);
  const auto receipts =
      blocks_at(on.receipts_offset, lines, 16ULL * on.lists.segments * on.lists.room, plan);
  const auto replies =
      blocks_at(on.replies_offset, buckets, bundled * row.constant("PLACES") / 8, plan);
  const auto spill_replies =
      blocks_at(on.spill_replies_offset, lines, bundled * row.constant("SPILLS") / 8, plan);
  const Moment middle{step.round, Moment::middle};
  if (row.name == "post") return {{lists}, {envelopes, spills, receipts, spill_replies}, middle};
  if (row.name == "judge") return {{envelopes, spills}, {replies, spill_replies}, middle};
  return {{receipts, replies, spill_replies}, {lists}, middle};
}

Footprint posted_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const Geometry& geometry = plan.geometry;
  const auto all_of = [&](const kernels::Lists& lists) {
    return std::vector{
        lists_of(lists, lists.first_line, lists.lines, plan),
        blocks_at(lists.ends_offset, geometry.fine_buckets(), 4ULL * geometry.lines(), plan)};
  };
  if (row.name == "list") {
    const auto on = arguments_of<kernels::ListStep>(step);
    Footprint footprint{{}, all_of(on.lists), {step.round, Moment::start}};
    if (row.constant("EVERY_EDGE") == 0) footprint.read = {bitmap_at(on.wanted_offset, plan)};
    return footprint;
  }
  if (row.name == "relist") {
    const auto on = arguments_of<kernels::RelistStep>(step);
    return {{all_of(on.judged)[1]}, all_of(on.lists), {step.round, Moment::start}};
  }
  if (row.name == "deposit") {
    const auto on = arguments_of<kernels::DepositStep>(step);
    Footprint footprint{
        all_of(on.lists), {bitmap_at(on.alive_offset, plan)}, {step.round, Moment::middle}};
    if (row.constant("SLICED") != 0)
      footprint.written.push_back(bitmap_at(on.unjudged_offset, plan));
    return footprint;
  }
  if (row.name != "split_lists") return mail_footprint(step, plan);
  const auto on = arguments_of<kernels::SplitListsStep>(step);
  const std::uint32_t lines = step.groups >> on.spread_bits;
  return {{lists_of(on.lists, on.first_line, lines, plan)},
          {extent_of(on.out, on.first_line, lines, 0, geometry.fines(), plan)},
          {step.round, Moment::middle}};
}

Footprint wide_footprint(const Step& step, const Plan& plan) {
  const KernelRow& row = plan.kernels[step.kernel];
  const auto on = arguments_of<kernels::WideStep>(step);
  const std::uint32_t uncut = plan.geometry.lines();
  const std::uint32_t wide = std::get<WideOpening>(plan.opening).cuts * uncut;
  const auto whole = [&](const kernels::Grid& grid, std::uint32_t lines, std::uint32_t columns) {
    return extent_of(grid, 0, lines, 0, columns, plan);
  };
  const Moment middle{step.round, Moment::middle};
  if (row.name == "wide_seed") return {{}, {whole(on.out, uncut, wide)}, middle};
  if (row.name == "wide_hash")
    return {{whole(on.in, wide, uncut)}, {whole(on.out, wide, wide)}, middle};
  const auto names = blocks_at(on.names_offset, wide, 4ULL * row.constant("FILTER_WORDS"), plan);
  if (row.name == "restore_nodes") return {{names}, {}, middle};
  Footprint footprint{{whole(on.in, on.lines, on.columns)},
                      {whole(on.out, on.lines, on.columns / on.merged)},
                      middle};
  if (row.name == "rename_nodes") footprint.written.push_back(names);
  return footprint;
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
  const std::uint32_t fines = row.geometry.fines();
  const auto lines = [&](const kernels::Grid& grid, std::uint32_t columns) {
    return extent_of(grid, on.first_line, step.groups >> on.spread_bits, 0, columns, plan);
  };
  const auto cells = [&](const kernels::Grid& grid) {
    return extent_of(grid, 0, all, 0, all, plan);
  };
  const auto tables = [](const kernels::Grid& grid) {
    return Extent{grid.offset, grid.offset + (std::uint64_t{48} * grid.capacity)};
  };
  const Footprints footprints{
      {"seed", [&] { return Footprint{{}, {cells(on.out)}}; }},
      {"split", [&] { return Footprint{{lines(on.in, all)}, {lines(on.out, fines)}}; }},
      {"trim", [&] { return Footprint{{lines(on.in, fines)}, {lines(on.out, all)}}; }},
      {"tail", [&] { return Footprint{{cells(on.in)}, {cells(on.out)}}; }},
      {"gather", [&] { return Footprint{{cells(on.in)}, {}}; }},
      {"peel_clear", [&] { return Footprint{{}, {tables(on.out)}}; }},
      {"peel_link", [&] { return Footprint{{cells(on.in)}, {tables(on.out)}}; }},
      {"peel", [&] { return Footprint{{}, {tables(on.in)}}; }},
      {"peel_gather", [&] { return Footprint{{tables(on.in)}, {}}; }}};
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
                 std::uint32_t first_column, std::uint32_t columns, const Plan& plan) {
  const auto start_of = [&](std::uint64_t line, std::uint64_t column) {
    const auto number = (line * grid.line_stride) + (column * grid.column_stride) - grid.origin;
    return grid.offset + (number / plan.arena.parts() * 6 * grid.capacity);
  };
  return {start_of(first_line, first_column),
          start_of(first_line + lines - 1, first_column + columns - 1) +
              (std::uint64_t{6} * grid.capacity)};
}

Footprint footprint_of(const Step& step, const Plan& plan) {
  const std::string_view file = plan.kernels[step.kernel].file;
  if (file.starts_with("kernels/openings/posted/")) return posted_footprint(step, plan);
  if (file.starts_with("kernels/openings/wide/")) return wide_footprint(step, plan);
  if (file.starts_with("kernels/openings/tiled/")) return tiled_footprint(step, plan);
  if (file.starts_with("kernels/rounds/screen/")) return screen_footprint(step, plan);
  return grid_footprint(step, plan);
}

}  // namespace corella::test
