#include "trimmer/planner.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"
#include "trimmer/survival.hpp"

namespace corella {
namespace {

constexpr unsigned kMostLeanRounds = 12;
constexpr unsigned kMostArenaParts = 4;
constexpr std::uint64_t kAlignment = 256 * std::uint64_t{kMostArenaParts};
// Edges that met at a node live and die together, which makes late fine buckets uneven.
constexpr double kNodeClustering = 3;

// What work costs, in picoseconds. Only the ratios matter: those of a mid-range card.
constexpr double kHashCost = 10;
constexpr double kByteCost = 1;
constexpr double kLaunchCost = 15e6;

std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}
std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

unsigned floor_log2(double value) {
  return value < 2 ? 0 : static_cast<unsigned>(std::ilogb(value));
}

// In steps that keep both halves of a bucket aligned to sectors, with a quad's slack for its ends.
Room room_of(std::uint32_t entries) {
  return {static_cast<std::uint32_t>(round_up(entries + 4, 16))};
}

// Lays out the rounds for one choice of lean rounds and scratch size.
class Draft {
 public:
  Draft(Plan shaped, const DeviceLimits& limits, const Tuning& tuning, std::uint32_t scratch_lines)
      : plan_{std::move(shaped)}, geometry_{plan_.geometry}, limits_{limits}, tuning_{tuning} {
    plan_.scratch_bytes =
        round_up(fine_room(1).bytes(std::uint64_t{scratch_lines} * geometry_.fines()), kAlignment);
    for (unsigned round = 1; !tail_can_start(round); ++round) add_round(round);
    // Cells only shrink once they hold whole edges, so the room that the tail starts with lasts.
    plan_.tail = cell_room(static_cast<unsigned>(plan_.exact_rounds.size()) + 1);
    plan_.scratch_bytes =
        std::max(plan_.scratch_bytes, round_up(plan_.tail.bytes(geometry_.cells()), kAlignment));
  }

  [[nodiscard]] std::uint64_t least_memory_bytes() const {
    return plan_.memory_bytes() + (plan_.lanes * least_store_bytes());
  }

  // Gives the store whatever memory is left, and slices the seeding rounds to fit it.
  [[nodiscard]] std::optional<Plan> fit() const {
    if (least_memory_bytes() > limits_.memory_bytes) return std::nullopt;
    const std::uint64_t most_arena = kMostArenaParts * limits_.max_allocation_bytes;
    const std::uint64_t spare =
        std::min((limits_.memory_bytes - plan_.memory_bytes()) / plan_.lanes,
                 most_arena - std::min(most_arena, plan_.scratch_bytes));
    Plan plan = plan_;
    const auto ample = round_up(plan.exact_rounds[0].seeded.bytes(geometry_.cells()), kAlignment);
    plan.store_bytes =
        std::min(spare / kAlignment * kAlignment, std::max(ample, least_store_bytes()));
    const auto largest_other =
        std::max({plan.alive_bytes(), plan.counts_bytes(), plan.survivor_bytes()});
    if (plan.store_bytes < least_store_bytes() || largest_other > limits_.max_allocation_bytes)
      return std::nullopt;
    while (plan.part_bytes() > limits_.max_allocation_bytes) plan.arena_parts *= 2;

    for (unsigned index = 0; index <= plan.lean_rounds; ++index) {
      auto& round = plan.exact_rounds[index];
      const auto kept_bytes = index == plan.lean_rounds ? plan_.whole.bytes(geometry_.lines()) : 0;
      for (std::uint32_t done = 0; done < geometry_.lines(); done += round.slices.back()) {
        const auto lines =
            (plan.store_bytes - (done * kept_bytes)) / round.seeded.bytes(geometry_.lines());
        round.slices.push_back(
            static_cast<std::uint32_t>(std::min<std::uint64_t>(lines, geometry_.lines() - done)));
      }
    }
    return plan;
  }

 private:
  [[nodiscard]] double edges_entering(unsigned round) const {
    return expected_edges(geometry_.edge_bits, round - 1);
  }
  [[nodiscard]] Room cell_room(unsigned round) const {
    return room_of(room_for(geometry_.edge_bits, round - 1, geometry_.cells(), 1));
  }
  [[nodiscard]] Room fine_room(unsigned round) const {
    return room_of(room_for(geometry_.edge_bits, round - 1,
                            std::uint64_t{geometry_.lines()} * geometry_.fines(),
                            round > 2 ? kNodeClustering : 1));
  }

  [[nodiscard]] bool tail_can_start(unsigned round) const {
    if (round <= plan_.lean_rounds + 2) return false;
    const double filter_bits = 32.0 * plan_.shape(Stage::tail).filter_words * geometry_.lines();
    const bool fits = cell_room(round).bytes(geometry_.cells()) <= plan_.scratch_bytes;
    const bool shrinking = cell_room(round + 1) < cell_room(round);
    return filter_bits >= tuning_.tail_bits_per_edge * edges_entering(round) &&
           (fits || !shrinking);
  }

  // Groups of the tuned size, or smaller ones where a launch would not fill the device.
  [[nodiscard]] unsigned spread_for(unsigned round, std::uint32_t lines, const Shape& shape) const {
    const double line_edges = edges_entering(round) / geometry_.lines();
    const double filling =
        1.0 * tuning_.groups_per_multiprocessor * limits_.multiprocessors / lines;
    const double groups = std::max(line_edges / (1024.0 * tuning_.group_kilo_edges), filling);
    return floor_log2(std::min(1.5 * groups, line_edges / (2 * shape.batch())));
  }

  void add_round(unsigned number) {
    const bool lean = number <= plan_.lean_rounds;
    const bool seeds = number <= plan_.lean_rounds + 1;
    const Shape& split = plan_.shape(Stage::split);
    const Shape& trim =
        plan_.shape(lean ? Stage::trim_lean : (seeds ? Stage::trim_hash : Stage::trim));

    RoundPlan round{.fine = fine_room(number)};
    const std::uint64_t line_bytes = round.fine.bytes(geometry_.fines());
    plan_.scratch_bytes = std::max(plan_.scratch_bytes, round_up(line_bytes, kAlignment));
    // In equal launches, as few as the scratch area allows.
    const auto launches = divide_up(geometry_.lines(), plan_.scratch_bytes / line_bytes);
    round.lines_at_once = static_cast<std::uint32_t>(divide_up(geometry_.lines(), launches));
    round.split_spread =
        std::min(spread_for(number, round.lines_at_once, split), geometry_.line_bits);
    round.trim_spread =
        std::min(spread_for(number, round.lines_at_once, trim), geometry_.fine_bits);

    if (seeds) {
      const Shape& seed = plan_.shape(Stage::seed);  // all its variants have one shape
      const double groups =
          std::max(edges_entering(number) / (1024.0 * tuning_.seed_group_kilo_edges),
                   1.0 * tuning_.groups_per_multiprocessor * limits_.multiprocessors);
      const double line_batches =
          std::ldexp(1.0 / (32 * seed.threads), static_cast<int>(geometry_.offset_bits()));
      round.seed_spread = floor_log2(std::min(groups / geometry_.lines(), line_batches));
      round.seeded = cell_room(number);
    }
    if (seeds && !lean) {
      // What a line's trim writes must not reach the seeded lines after it.
      plan_.whole = std::min(round.seeded, cell_room(number + 1));
    }
    plan_.exact_rounds.push_back(std::move(round));
  }

  // Every whole edge with a seeded line in place of the last, and any one seeded line.
  [[nodiscard]] std::uint64_t least_store_bytes() const {
    const auto& round = plan_.exact_rounds[plan_.lean_rounds];
    std::uint64_t least = plan_.whole.bytes(geometry_.cells() - geometry_.lines()) +
                          round.seeded.bytes(geometry_.lines());
    for (const auto& any : plan_.exact_rounds)
      least = std::max(least, any.seeded.bytes(geometry_.lines()));
    return round_up(std::max(least, plan_.tail.bytes(geometry_.cells())), kAlignment);
  }

  Plan plan_;
  Geometry geometry_;
  DeviceLimits limits_;
  Tuning tuning_;
};

double cost_of(const Plan& plan) {
  double cost = 0;
  for (unsigned index = 0; index < plan.exact_rounds.size(); ++index) {
    const auto& round = plan.exact_rounds[index];
    const double edges = expected_edges(plan.geometry.edge_bits, index);
    const auto slices = static_cast<double>(round.slices.size());
    const double launches = (2.0 * plan.geometry.lines() / round.lines_at_once) + (3 * slices);
    const double strike_bytes = index < plan.lean_rounds ? 8 : 0;
    cost += (edges * ((slices * kHashCost) + ((24 + strike_bytes) * kByteCost))) +
            (launches * kLaunchCost);
  }
  return cost;
}

}  // namespace

Plan make_plan(unsigned edge_bits, const DeviceLimits& limits, const Tuning& tuning,
               unsigned fixed_rounds) {
  Plan shaped{.geometry = Geometry::of(edge_bits), .rounds = rounds_for(edge_bits, fixed_rounds)};
  for (std::size_t stage = 0; stage < kStages; ++stage) {
    shaped.shapes.at(stage) =
        shape_of(static_cast<Stage>(stage), shaped.geometry, limits.group, tuning);
  }

  std::optional<Plan> best;
  auto least_bytes = std::numeric_limits<std::uint64_t>::max();
  const unsigned most_lean_rounds = std::min(kMostLeanRounds, shaped.rounds.fewest - 1);
  for (shaped.lanes = tuning.lanes; shaped.lanes > 0 && !best; --shaped.lanes) {
    for (shaped.lean_rounds = 0; shaped.lean_rounds <= most_lean_rounds; ++shaped.lean_rounds) {
      for (auto lines = std::min(tuning.scratch_lines, shaped.geometry.lines()); lines > 0;
           lines /= 2) {
        const Draft draft{shaped, limits, tuning, lines};
        least_bytes = std::min(least_bytes, draft.least_memory_bytes());
        auto plan = draft.fit();
        if (!plan) continue;
        // A second lane gains less than any slicing loses.
        const bool sliced = plan->lean_rounds > 0 || plan->exact_rounds[0].slices.size() > 1;
        if (plan->lanes > 1 && sliced) continue;
        if (!best || cost_of(*plan) < cost_of(*best)) best = std::move(plan);
      }
    }
  }
  if (best) return *best;
  if (least_bytes <= limits.memory_bytes) {
    throw Error{Fault::out_of_memory,
                "C{} needs {} in {} allocations, and the driver allows {} in each. Use another "
                "back end or device.",
                edge_bits,
                size_text(least_bytes),
                kMostArenaParts,
                size_text(limits.max_allocation_bytes)};
  }
  throw Error{Fault::out_of_memory,
              "C{} needs at least {} of device memory, and {} is free for it. Stop other programs "
              "on this device, raise --memory, or use a larger card.",
              edge_bits, size_text(least_bytes), size_text(limits.memory_bytes)};
}

}  // namespace corella
