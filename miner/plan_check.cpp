#include "miner/plan_check.hpp"

#include "support/error.hpp"
#include "trimmer/cpu_trimmer.hpp"
#include "trimmer/open.hpp"

namespace corella {
namespace {

constexpr std::uint64_t kEnoughForAnyPuzzle = std::uint64_t{3} << 30;

std::vector<Puzzle> puzzles_that_may_be_mined(const MiningSettings& settings) {
  if (settings.sizing == Sizing::by_user) return {settings.puzzle};
  if (settings.sizing == Sizing::by_devices)
    return {{.edge_bits = kDemoEdgeBitsOnCpus, .family = settings.puzzle.family}};
  std::vector<Puzzle> puzzles;
  std::ranges::transform(known_chains(), std::back_inserter(puzzles), &Chain::puzzle);
  return puzzles;
}

bool fits(const Puzzle& puzzle, std::uint64_t bytes, bool on_cpu) {
  if (on_cpu) return make_cpu_trimmer(puzzle, 0)->memory_bytes() <= bytes;
  const DeviceLimits roomy_card{bytes, bytes, {99 * 1024, 1024}, 8};
  try {
    return !all_plans(puzzle, roomy_card, {}).empty();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void check_plans(const MiningSettings& settings) {
  const bool on_cpu =
      std::ranges::count(settings.devices, DeviceChoice::Kind::cpu, &DeviceChoice::kind) > 0;
  for (const CardSettings& card : settings.cards) {
    const std::uint64_t cap = options_of(card.device, settings.puzzle).memory_cap;
    if (cap >= kEnoughForAnyPuzzle ||
        std::ranges::any_of(puzzles_that_may_be_mined(settings),
                            [&](const Puzzle& puzzle) { return fits(puzzle, cap, on_cpu); }))
      continue;
    const char* const unit = cap < 256 ? "GiB" : "MiB";
    throw Error{Fault::usage, "--memory: no plan{} fits in {}. {}",
                settings.sizing == Sizing::by_user ? " of " + name_of(settings.puzzle) : "",
                size_text(cap),
                cap < 1 << 20
                    ? formatted("A size without a unit is in bytes; did you mean {}{}?", cap, unit)
                    : "3GiB is enough for every coin."};
  }
}

}  // namespace corella
