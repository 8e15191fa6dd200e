#include "trimmer/planner.hpp"

#include <algorithm>
#include <optional>

#include "trimmer/narrow_plan.hpp"
#include "trimmer/survival.hpp"
#include "trimmer/wide_plan.hpp"

namespace corella {
namespace {

// Before this, paths fork too often for peeling to gain.
constexpr unsigned kFewestRoundsBeforePeeling = 48;
constexpr std::uint32_t kMostPeeledEdges = 1U << 24;  // what peel.cl has bits to number

// Nothing if the graph is done by then, or if the web does not fit.
std::optional<PeelPlan> peel_plan(const Plan& plan, const Tuning& tuning) {
  const unsigned after_rounds =
      std::max(kFewestRoundsBeforePeeling,
               rounds_to_leave(plan.geometry.edge_bits, 1024.0 * tuning.peel_kilo_edges));
  if (tuning.peel_kilo_edges == 0 || after_rounds <= plan.last_exact_round() ||
      after_rounds >= plan.rounds.usual || plan.lines_in(after_rounds) > plan.geometry.lines()) {
    return std::nullopt;
  }
  const PeelPlan peel{after_rounds, plan.edges_left_after(after_rounds),
                      plan.tail.bytes(plan.geometry.cells()) / plan.arena_parts};
  const bool fits = peel.offset + peel.bytes() <= plan.second_area() / plan.arena_parts;
  return fits && peel.edges < kMostPeeledEdges ? std::optional{peel} : std::nullopt;
}

}  // namespace

Plan make_plan(unsigned edge_bits, const DeviceLimits& limits, const Tuning& tuning,
               unsigned fixed_rounds) {
  const auto geometry = Geometry::of(edge_bits);
  const bool may_go_wide = tuning.wide != 0 && wide_rings_fit(geometry, limits.group);
  Plan shaped{.geometry = geometry,
              .rounds = rounds_for(edge_bits, fixed_rounds),
              .last_sieve_round =
                  rounds_to_leave(edge_bits, 1.0 * tuning.sieve_cell_edges * geometry.cells()),
              .multiprocessors = limits.multiprocessors};
  for (const Stage stage : kAllStages) {
    if (scatters_wide(stage) && !may_go_wide) continue;
    shaped.shapes.at(index_of(stage)) = shape_of(stage, geometry, limits.group, tuning);
  }

  const auto wide = may_go_wide ? wide_plan(shaped, limits, tuning) : std::nullopt;
  Plan plan = wide ? *wide : narrow_plan(shaped, limits, tuning);
  if (fixed_rounds == 0) plan.peel = peel_plan(plan, tuning);
  for (const Stage stage : kAllStages) {
    if (!plan.uses(stage)) plan.shapes.at(index_of(stage)) = {};
  }
  return plan;
}

}  // namespace corella
