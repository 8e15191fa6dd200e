#pragma once

#include <concepts>
#include <variant>

#include "trimmer/openings/posted/posted.hpp"
#include "trimmer/openings/seeded/seeded.hpp"
#include "trimmer/openings/tiled/tiled.hpp"
#include "trimmer/openings/wide/wide.hpp"

namespace corella {

// An opening is a way to get from keys to whole edges. Each has a folder here and one in kernels/.
template <class T>
concept AnOpening = requires(const T opening, const PlanRequest& request, const T::Choice choice,
                             Draft& draft, Schedule& schedule) {
  { T::kFamily } -> std::convertible_to<Family>;
  // The ways that are worth costing; none if the device or the tuning rules the opening out.
  { T::choices(request) } -> std::same_as<std::vector<typename T::Choice>>;
  { choice.workspaces } -> std::convertible_to<unsigned>;
  // Stays within the draft's arena's capacity if it can.
  { T::plan(draft, choice) } -> std::same_as<T>;
  // One that does not is taken only where no other fits.
  { opening.follows(request.tuning) } -> std::same_as<bool>;
  { opening.whole_edges() } -> std::same_as<WholeEdges>;
  { opening.schedule(schedule) } -> std::same_as<Cells>;
  // Whatever the survivors still need once all rounds have run.
  opening.finish(schedule, kernels::Grid{});
  { opening.description() } -> std::same_as<std::string>;
};

template <AnOpening... Openings>
using OneOf = std::variant<Openings...>;

using Opening = OneOf<SeededOpening, PostedOpening, WideOpening, TiledOpening>;

}  // namespace corella
