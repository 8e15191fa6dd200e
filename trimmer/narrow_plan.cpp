#include "trimmer/narrow_plan.hpp"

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
constexpr double kLaunchCost = 50e6;  // mostly the idle ends of a short launch

std::uint64_t divide_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step;
}
std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return divide_up(value, step) * step;
}

unsigned floor_log2(double value) {
  return value < 2 ? 0 : static_cast<unsigned>(std::ilogb(value));
}

// Lays out the rounds for one choice of lean rounds and scratch size.
class Draft {
 public:
  Draft(Plan shaped, const DeviceLimits& limits, const Tuning& tuning, std::uint32_t scratch_lines)
      : plan_{std::move(shaped)}, geometry_{plan_.geometry}, limits_{limits}, tuning_{tuning} {
    const unsigned first_tail_round =
        plan_.first_round_for(Stage::tail, geometry_.lines(), tuning.tail_bits_per_edge);
    for (unsigned round = 1; round < first_tail_round; ++round) {
      plan_.split_rounds.push_back(
          {.seeded = seeds(round) ? cell_room(round) : Room{}, .fine = fine_room(round)});
      const std::uint64_t lines = round == 1 ? scratch_lines : 1;
      plan_.scratch_bytes =
          std::max(plan_.scratch_bytes,
                   round_up(fine_room(round).bytes(lines * geometry_.fines()), kAlignment));
    }
    // What a line's trim writes must not reach the seeded lines after it.
    plan_.whole = std::min(cell_room(plan_.lean_rounds + 1), cell_room(plan_.lean_rounds + 2));
    plan_.tail = std::min(plan_.whole, cell_room(first_tail_round));
    plan_.store_bytes = least_store_bytes();
  }

  [[nodiscard]] std::uint64_t least_memory_bytes() const { return plan_.memory_bytes(); }

  // Gives the store whatever memory is left, and cuts the rounds to fit.
  [[nodiscard]] std::optional<Plan> fit() const {
    const std::uint64_t largest = limits_.max_allocation_bytes;
    if (plan_.memory_bytes() > limits_.memory_bytes ||
        plan_.arena_bytes() > kMostArenaParts * largest ||
        std::max(plan_.counts_bytes(), plan_.survivor_bytes()) > largest) {
      return std::nullopt;
    }
    Plan plan = plan_;
    const std::uint64_t spare = std::min((limits_.memory_bytes - plan.memory_bytes()) / plan.lanes,
                                         (kMostArenaParts * largest) - plan.arena_bytes());
    const auto unsliced =
        round_up(plan.split_rounds[0].seeded.bytes(geometry_.cells()), kAlignment);
    plan.store_bytes = std::min(plan.store_bytes + (spare / kAlignment * kAlignment),
                                std::max(plan.store_bytes, unsliced));
    while (plan.part_bytes() > largest) plan.arena_parts *= 2;

    for (unsigned number = 1; number <= plan.split_rounds.size(); ++number) {
      if (seeds(number)) cut_seeding(plan, number);
      cut_trimming(plan, number);
    }
    return plan;
  }

 private:
  [[nodiscard]] bool seeds(unsigned round) const { return round <= plan_.lean_rounds + 1; }
  [[nodiscard]] double edges_entering(unsigned round) const {
    return expected_edges(geometry_.edge_bits, round - 1);
  }
  [[nodiscard]] Room cell_room(unsigned round) const {
    return Room::of(room_for(geometry_.edge_bits, round - 1, geometry_.cells(), 1));
  }
  [[nodiscard]] Room fine_room(unsigned round) const {
    const std::uint64_t buckets = std::uint64_t{geometry_.lines()} * geometry_.fines();
    return Room::of(
        room_for(geometry_.edge_bits, round - 1, buckets, round > 2 ? kNodeClustering : 1));
  }
  [[nodiscard]] double groups_to_fill_device() const {
    return 1.0 * tuning_.groups_per_multiprocessor * limits_.multiprocessors;
  }

  [[nodiscard]] std::uint64_t least_store_bytes() const {
    // Every whole edge, with a seeded line in place of the last.
    std::uint64_t least = plan_.whole.bytes(geometry_.cells() - geometry_.lines()) +
                          plan_.split_rounds[plan_.lean_rounds].seeded.bytes(geometry_.lines());
    for (const auto& round : plan_.split_rounds)
      least = std::max(least, round.seeded.bytes(geometry_.lines()));
    // The tail's second grid lies behind the whole edges.
    const std::uint64_t both = plan_.whole_bytes() + plan_.tail.bytes(geometry_.cells());
    least = std::max(least, both - std::min(both, plan_.scratch_bytes + plan_.alive_bytes()));
    return round_up(least, kAlignment);
  }

  void cut_seeding(Plan& plan, unsigned number) const {
    RoundPlan& round = plan.split_rounds[number - 1];
    const std::uint32_t lines = geometry_.lines();
    const std::uint64_t kept_bytes = number > plan.lean_rounds ? plan.whole.bytes(lines) : 0;
    for (std::uint32_t done = 0; done < lines; done += round.slices.back()) {
      const auto fitting = (plan.store_bytes - (done * kept_bytes)) / round.seeded.bytes(lines);
      round.slices.push_back(
          static_cast<std::uint32_t>(std::min<std::uint64_t>(fitting, lines - done)));
    }
    const double groups = std::max(
        edges_entering(number) / (1024.0 * tuning_.seed_group_kilo_edges), groups_to_fill_device());
    // Each thread needs a whole word of the live-edge bitmap.
    const double most_groups = std::ldexp(1.0 / (32 * plan.shape(Stage::seed).threads),
                                          static_cast<int>(geometry_.edge_bits));
    round.seed_spread = floor_log2(std::min(groups, most_groups) / lines);
  }

  void cut_trimming(Plan& plan, unsigned number) const {
    RoundPlan& round = plan.split_rounds[number - 1];
    round.scratch_offset = seeds(number) ? plan.store_bytes : plan.whole_bytes();
    const std::uint64_t scratch_bytes =
        seeds(number) ? plan.scratch_bytes : plan.arena_bytes() - round.scratch_offset;
    // In equal launches, as few as the scratch area allows.
    const auto launches =
        divide_up(geometry_.lines(), scratch_bytes / round.fine.bytes(geometry_.fines()));
    round.lines_at_once = static_cast<std::uint32_t>(divide_up(geometry_.lines(), launches));

    // Groups of the tuned size, or smaller ones where a launch would not fill the device.
    const double line_edges = edges_entering(number) / geometry_.lines();
    const double groups = std::max(line_edges / (1024.0 * tuning_.group_kilo_edges),
                                   groups_to_fill_device() / round.lines_at_once);
    const auto spread_of = [&](Stage stage, unsigned most) {
      return std::min(
          most, floor_log2(std::min(1.5 * groups, line_edges / (2 * plan.shape(stage).batch()))));
    };
    round.split_spread = spread_of(Stage::split, geometry_.line_bits);
    round.trim_spread = spread_of(plan.trim_of(number), geometry_.fine_bits);
  }

  Plan plan_;
  Geometry geometry_;
  DeviceLimits limits_;
  Tuning tuning_;
};

double cost_of(const Plan& plan) {
  double cost = 0;
  for (unsigned index = 0; index < plan.split_rounds.size(); ++index) {
    const auto& round = plan.split_rounds[index];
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

Plan narrow_plan(Plan shaped, const DeviceLimits& limits, const Tuning& tuning) {
  const unsigned edge_bits = shaped.geometry.edge_bits;
  std::optional<Plan> best;
  auto least_bytes = std::numeric_limits<std::uint64_t>::max();
  const unsigned most_lean_rounds = std::min(kMostLeanRounds, shaped.rounds.fewest - 1);
  for (shaped.lanes = std::max(1U, tuning.lanes); shaped.lanes > 0 && !best; --shaped.lanes) {
    for (shaped.lean_rounds = 0; shaped.lean_rounds <= most_lean_rounds; ++shaped.lean_rounds) {
      for (auto lines = std::min(tuning.scratch_lines, shaped.geometry.lines()); lines > 0;
           lines /= 2) {
        const Draft draft{shaped, limits, tuning, lines};
        least_bytes = std::min(least_bytes, draft.least_memory_bytes());
        auto plan = draft.fit();
        if (!plan) continue;
        // A second lane gains less than any slicing loses.
        const bool sliced = plan->lean_rounds > 0 || plan->split_rounds[0].slices.size() > 1;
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
