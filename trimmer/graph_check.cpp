#include "trimmer/graph_check.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "support/format.hpp"

namespace corella {
namespace {

// Both tests are Page's cumulative sums. A sound device fails either once in over 10^12 graphs.

// In standard deviations of a round's survivors. A large graph has next to none, so there the unit
// is what the model may be off by.
constexpr double kLeastDeviation = 0.001;
constexpr double kAllowedShortfall = 1.5;
constexpr double kDamningShortfall = 10;

// Shares of the short cycles that a sound device finds at least, and a sick one at most.
constexpr double kSoundShare = 0.95;
constexpr double kSickShare = 0.7;
constexpr double kDamningLogOdds = 22;

constexpr unsigned kLastCountedRound = kernels::kTallyWords - kernels::kTallyEntering - 3;

}  // namespace

std::optional<std::string> GraphCheck::fault_in(const Keys& keys, const Goal& goal,
                                                std::span<const std::uint32_t> tally) {
  // The same graph again is no new evidence, and dropped edges are reported as that.
  if (std::exchange(last_keys_, keys) == keys || tally[kernels::kTallyDropped] > 0) return {};
  const auto& screen = plan_.later.screen;
  if (screen && is_dismissed(goal, tally)) {
    if (auto fault = fault_in_rounds(screen->round - 1, tally)) return fault;
    if (auto fault = fault_after(screen->round, tally[kernels::kTallyJoined])) return fault;
    return fault_in_screen(goal, tally);
  }
  const std::uint32_t linked = tally[kernels::kTallyLinked];
  if (linked > 0 && linked != tally[kernels::kTallyPeeled] + tally[kernels::kTallySurvivors]) {
    return "edges went missing while they were peeled";
  }
  return fault_in_rounds(plan_.later.last_round_for(goal), tally);
}

ShortCycles GraphCheck::short_cycles_in(const Goal& goal,
                                        std::span<const std::uint32_t> tally) const {
  // Longer cycles come in clusters, whose graphs the screen does not dismiss and so does not count.
  if (!is_dismissed(goal, tally) || goal.cycle_length > Puzzle{}.proof_size) return {};
  ShortCycles cycles{.found = tally[kernels::kTallyShortCycles]};
  // A graph has 1 / L cycles of length L, less those for which it has too few nodes.
  for (unsigned length = 2; length < goal.cycle_length; length += 2) {
    cycles.expected += std::exp(-1.0 * length * length / plan_.survival.mean_after(0)) / length;
  }
  return cycles;
}

bool GraphCheck::is_dismissed(const Goal& goal, std::span<const std::uint32_t> tally) const {
  return plan_.later.screen && Screen::runs_for(goal) && tally[kernels::kTallySuspicions] == 0;
}

std::optional<std::string> GraphCheck::fault_in_screen(const Goal& goal,
                                                       std::span<const std::uint32_t> tally) {
  if (tally[kernels::kTallyPathBalance] != 0)
    return "the screen read back other paths than it stored";
  const auto [found, expected] = short_cycles_in(goal, tally);
  const double log_odds = (static_cast<double>(found) * std::log(kSickShare / kSoundShare)) +
                          ((kSoundShare - kSickShare) * expected);
  lack_of_cycles_ = std::max(0.0, lack_of_cycles_ + log_odds);
  if (lack_of_cycles_ < kDamningLogOdds) return {};
  return "the screen meets far fewer short cycles than graphs have";
}

std::optional<std::string> GraphCheck::fault_in_rounds(unsigned last_round,
                                                       std::span<const std::uint32_t> tally) {
  for (unsigned round = 1; round <= std::min(last_round, kLastCountedRound); ++round) {
    if (auto fault = fault_after(round, tally[kernels::kTallyEntering + round + 1])) return fault;
  }
  return {};
}

// Only a lack is a fault, since a filter may keep more edges than an exact round.
std::optional<std::string> GraphCheck::fault_after(unsigned round, double survivors) {
  const double mean = plan_.survival.mean_after(round);
  const double unit = std::max(plan_.survival.deviation_after(round), kLeastDeviation * mean);
  double& shortfall = shortfalls_.at(round);
  shortfall = std::max(0.0, shortfall + ((mean - survivors) / unit) - kAllowedShortfall);
  if (shortfall < kDamningShortfall) return {};
  return formatted("round {} left {:.2f}% fewer edges than it should", round,
                   100 * (1 - (survivors / mean)));
}

}  // namespace corella
