#pragma once

#include <functional>
#include <span>
#include <string>

#include "support/clock.hpp"
#include "trimmer/open.hpp"

namespace corella {

struct Trial {
  Tuning tuning;
  double graphs_per_second = 0;  // 0 if it failed
  std::string failure;
  bool best = false;  // so far
};

// How the search sees a device.
struct TuningBench {
  // These two throw an Error for a tuning that does not work.
  std::function<Plan(const Tuning&)> plan_of;
  std::function<double(const Tuning&)> speed_of;
  std::function<Time()> now = Clock::now;
};

// Opens a trimmer for each tuning, solves a known graph with it, and only then times it.
[[nodiscard]] TuningBench bench_for(const std::shared_ptr<gpu::Device>& opened,
                                    const TrimmerOptions& options,
                                    const std::function<void()>& progress);

// Moves one setting at a time for as long as that gains, until nothing does or `budget` is spent.
// It sets out from the best of `starts`, which are always measured, and throws if none works.
// Returns the best trial; `report` hears of each.
Trial search_tuning(const TuningBench& bench, std::span<const Tuning> starts, Duration budget,
                    const std::function<void(const Trial&)>& report);

}  // namespace corella
