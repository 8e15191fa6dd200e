#include "trimmer/planner.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "support/error.hpp"
#include "support/text.hpp"
#include "trimmer/rounds/recovery.hpp"

namespace corella {
namespace {

constexpr unsigned kMostArenaParts = 16;  // what kernels/common/step.cl has names for
// Two workspaces cover each other's pauses.
constexpr double kGainOfWorkspaces = 1.03;

class Planner {
 public:
  explicit Planner(const PlanRequest& request)
      : request_{request}, survival_{request.geometry.edge_bits} {}

  template <class... Openings>
  std::vector<Plan> run(const std::variant<Openings...>& /*kinds*/) {
    (ask<Openings>(), ...);
    if (plans_.empty()) refuse();
    std::vector<Plan> ranked;
    ranked.reserve(plans_.size());
    for (auto& [rank, plan] : plans_) ranked.push_back(std::move(plan));
    return ranked;
  }

 private:
  using Rank = std::tuple<bool, bool, bool, double>;

  template <class Kind>
  [[nodiscard]] Plan drafted(const Kind::Choice& choice, const Arena& arena, bool screened) const {
    Draft draft{{.geometry = request_.geometry,
                 .rounds = request_.rounds,
                 .workspaces = choice.workspaces,
                 .multiprocessors = request_.limits.multiprocessors,
                 .survival = survival_,
                 .arena = arena},
                request_};
    Kind opening = Kind::plan(draft, choice);
    LaterRounds later = LaterRounds::plan(draft, opening.whole_edges(), screened);
    const KernelId recover = draft.add_kernel(Recovery::row(request_));
    return {std::move(draft), std::move(opening), std::move(later), recover};
  }

  template <class Kind>
  void ask() {
    if (Kind::kFamily != request_.geometry.family) return;
    const bool may_screen = request_.tuning.screen != 0 && !request_.rounds.is_fixed;
    for (const auto& choice : Kind::choices(request_)) {
      // With no memory at all it comes out as small as it can, and shows what is not in the arena.
      const Plan least = drafted<Kind>(choice, {}, false);
      least_bytes_ = std::min(least_bytes_, least.memory_bytes());
      fit<Kind>(choice, least, false);
      if (may_screen) fit<Kind>(choice, least, true);
    }
  }

  // Gives the arena all the memory that is left, in as many parts as the driver may need.
  template <class Kind>
  void fit(const Kind::Choice& choice, const Plan& least, bool screened) {
    const std::uint64_t largest = request_.limits.max_allocation_bytes;
    const std::uint64_t workspaces = least.workspaces;
    const std::uint64_t taken =
        least.memory_bytes() + (screened ? workspaces * Screen::counts_bytes(request_) : 0);
    if (taken > request_.limits.memory_bytes) return;
    const std::uint64_t budget =
        least.arena_bytes() + ((request_.limits.memory_bytes - taken) / workspaces);
    for (unsigned parts = 1; parts <= kMostArenaParts; parts *= 2) {
      Plan plan = drafted<Kind>(choice, {parts, std::min(budget / parts, largest)}, screened);
      if (plan.arena.fits() && plan.memory_bytes() <= request_.limits.memory_bytes &&
          std::max(plan.counts_bytes(), plan.survivor_bytes()) <= largest &&
          plan.later.screen.has_value() == screened) {
        plans_.emplace(rank_of(plan), std::move(plan));
      }
      if (parts * largest >= budget) break;
    }
  }

  [[nodiscard]] Rank rank_of(const Plan& plan) const {
    const auto differs = [](unsigned wanted, unsigned got) { return wanted > 0 && got != wanted; };
    const double seconds = plan.seconds_on(request_.limits);
    return {
        differs(request_.tuning.workspaces, plan.workspaces),
        !std::visit([&](const auto& any) { return any.follows(request_.tuning); }, plan.opening),
        differs(request_.tuning.screen_round, plan.later.screen ? plan.later.screen->round : 0),
        plan.workspaces > 1 ? seconds / kGainOfWorkspaces : seconds};
  }

  [[noreturn]] void refuse() const {
    const DeviceLimits& limits = request_.limits;
    if (least_bytes_ <= limits.memory_bytes) {
      throw Error{Fault::out_of_memory,
                  "{} needs {} in {} allocations, and the driver allows {} in each. Use another "
                  "back end or device.",
                  name_of(request_.geometry.puzzle()),
                  size_text(least_bytes_),
                  kMostArenaParts,
                  size_text(limits.max_allocation_bytes)};
    }
    throw Error{Fault::out_of_memory,
                "{} needs at least {} of device memory, and {} is free for it. Stop other programs "
                "on this device, raise --memory, or use a larger card.",
                name_of(request_.geometry.puzzle()), size_text(least_bytes_),
                size_text(limits.memory_bytes)};
  }

  PlanRequest request_;
  Survival survival_;
  std::multimap<Rank, Plan> plans_;
  std::uint64_t least_bytes_ = std::numeric_limits<std::uint64_t>::max();
};

}  // namespace

std::vector<Plan> all_plans(const Puzzle& puzzle, const DeviceLimits& limits, const Tuning& tuning,
                            unsigned fixed_rounds) {
  return Planner{{Geometry::of(puzzle), rounds_for(puzzle.edge_bits, fixed_rounds), limits, tuning}}
      .run(Opening{});
}

}  // namespace corella
