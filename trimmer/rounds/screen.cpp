#include "trimmer/rounds/screen.hpp"

#include <algorithm>

namespace corella {
namespace {

constexpr std::uint32_t kFewestScratchLines = 4;

}  // namespace

std::uint64_t Screen::counts_bytes(const PlanRequest& request) {
  const Geometry& geometry = request.geometry;
  const std::uint64_t relay_buckets = Tiers::of(request).relay_buckets();
  return 4 * (geometry.fine_buckets() + (2 * (relay_buckets + geometry.cells())));
}

std::optional<Screen> Screen::plan(Draft& draft, unsigned round,
                                   const std::optional<Splitting>& done) {
  const auto joining = Joining::plan(draft, round);
  if (!joining) return std::nullopt;
  Screen screen{.round = round,
                .tiers = joining->tiers,
                .own_capacity = joining->own_capacity,
                .relay_capacity = joining->relay_capacity};
  const Geometry& geometry = draft.request.geometry;
  const std::uint32_t buckets = geometry.fine_buckets();
  const std::uint32_t relay_buckets = screen.tiers.relay_buckets();

  Arena arena = draft.arena;
  const Lifetime lifetime{{round, Moment::start}, {round, Moment::start}};
  const auto place = [&](std::string_view name, std::uint32_t count, std::uint32_t capacity) {
    return arena.place(name, arena.bytes_for(count, std::uint64_t{8} * capacity), lifetime);
  };
  screen.own = place("paths", buckets, screen.own_capacity);
  screen.relayed = place("relayed paths", relay_buckets, screen.relay_capacity);
  const std::uint64_t line_bytes = Splitting::line_bytes(draft, round);
  const std::uint64_t room = arena.largest_gap(lifetime, arena.capacity());
  if (!arena.fits() || (!done && room < kFewestScratchLines * line_bytes)) return std::nullopt;

  draft.arena = arena;
  const std::uint64_t scratch_bytes =
      std::min(room, draft.request.tuning.scratch_lines * line_bytes);
  screen.splitting =
      done ? *done
           : Splitting::plan(draft, round,
                             draft.arena.place("fine buckets", scratch_bytes, lifetime));
  screen.join_edges = draft.add_kernel(joining->edges);
  screen.join_paths = draft.add_kernel(joining->paths);
  screen.dismiss = draft.add_kernel({.name = "dismiss",
                                     .file = "kernels/rounds/screen/dismiss.cl",
                                     .geometry = geometry,
                                     .threads = draft.request.plain_threads(),
                                     .stage = "rejoin"});
  screen.sizes_table = draft.add_counts(buckets + relay_buckets);
  screen.relays_table = draft.add_counts(relay_buckets);
  return screen;
}

void Screen::schedule(Schedule& schedule, Cells& cells) const {
  if (!runs_for(schedule.goal)) return;
  const Geometry& geometry = schedule.plan.kernels[join_paths].geometry;
  kernels::ScreenStep step{.own_offset = own.offset,
                           .relay_offset = relayed.offset,
                           .own_capacity = own_capacity,
                           .relay_capacity = relay_capacity,
                           .sizes = sizes_table,
                           .relays = relays_table,
                           .cycle_length = schedule.goal.cycle_length,
                           .round = round};
  splitting.schedule(schedule, splitting.splitter_of(schedule, cells),
                     [&](const kernels::Grid& fine, std::uint32_t first, std::uint32_t lines) {
                       step.in = fine;
                       step.first_bucket = first * geometry.fines();
                       schedule.add(join_edges, lines * geometry.fines(), step,
                                    1.0 * lines / geometry.lines());
                     });
  const std::uint32_t buckets = geometry.fine_buckets();
  for (step.first_bucket = 0; step.first_bucket < buckets + tiers.relay_buckets();) {
    const bool is_own = step.first_bucket < buckets;
    const std::uint32_t tier = 1U << (is_own ? tiers.own_bits : tiers.relay_bits);
    schedule.add(join_paths, tier, step, is_own ? 1.0 * tier / buckets : 0);
    step.first_bucket += tier;
  }
  cells.counted = true;
  schedule.add(dismiss, 1, step);
  // A graph has a cycle of length L with a probability of about 1 / L.
  schedule.likelihood = 1.0 / step.cycle_length;
}

}  // namespace corella
