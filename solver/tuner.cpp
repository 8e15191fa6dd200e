#include "solver/tuner.hpp"

#include <algorithm>
#include <vector>

#include "pow/keys.hpp"
#include "solver/benchmark.hpp"
#include "solver/self_test.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

constexpr Duration kTrialTime = std::chrono::seconds{1};
constexpr double kLeastGain = 1.005;

class Search {
 public:
  Search(const TuningBench& bench, Duration budget, const std::function<void(const Trial&)>& report)
      : bench_{bench}, report_{report}, deadline_{bench.now() + budget} {}

  Trial run(std::span<const Tuning> starts) {
    for (const Tuning& start : starts) attempt(start);
    if (!best_.best) std::rethrow_exception(last_failure_);
    for (bool gained = true; gained;) {
      gained = false;
      for (const auto& knob : tuning_knobs()) {
        if (shows_in_trials(knob)) gained |= climb(knob, 1) || climb(knob, -1);
      }
    }
    return best_;
  }

 private:
  // Behind a screen, the tail and the peeling run for hardly any graph of a trial.
  [[nodiscard]] bool shows_in_trials(const TuningKnob& knob) const {
    return !knob.is_behind_screen || !bench_.plan_of(best_.tuning).later.screen;
  }

  // Whether turning the knob this way gained anything.
  bool climb(const TuningKnob& knob, std::ptrdiff_t direction) {
    bool gained = false;
    Tuning candidate = best_.tuning;
    // The planner's choice may lie anywhere among this knob's, so a loss does not end the climb.
    const bool tries_all =
        (knob.value == &Tuning::lean_rounds || knob.value == &Tuning::tile_rounds) &&
        candidate.*knob.value == 0;
    auto index = std::ranges::find(knob.choices, candidate.*knob.value) - knob.choices.begin();
    while ((index += direction) >= 0 && index < std::ssize(knob.choices)) {
      // A trial may be measured twice.
      if (bench_.now() + (2 * longest_) > deadline_) break;
      candidate.*knob.value = knob.choices[static_cast<std::size_t>(index)];
      const auto trial = attempt(candidate);
      if (!trial) continue;
      if (!trial->best && !tries_all) break;
      gained = gained || trial->best;
    }
    return gained;
  }

  // Nothing if the tuning leads to a plan that has been tried.
  std::optional<Trial> attempt(const Tuning& candidate) {
    Trial trial{.tuning = candidate};
    const auto wins = [&] {
      return trial.graphs_per_second > kLeastGain * best_.graphs_per_second;
    };
    try {
      const Plan plan = bench_.plan_of(candidate);
      if (std::ranges::count(tried_, plan) > 0) return std::nullopt;
      tried_.push_back(plan);
      trial.graphs_per_second = measure(candidate);
      // Noise seldom wins twice.
      if (best_.best && wins())
        trial.graphs_per_second = std::min(trial.graphs_per_second, measure(candidate));
      trial.best = wins();
    } catch (const Error& error) {
      if (error.fault() == Fault::device) throw;  // nothing works after that
      trial = {.tuning = candidate, .failure = error.what()};
      last_failure_ = std::current_exception();
    }
    if (trial.best) best_ = trial;
    report_(trial);
    return trial;
  }

  double measure(const Tuning& tuning) {
    const Time start = bench_.now();
    const double speed = bench_.speed_of(tuning);
    longest_ = std::max(longest_, bench_.now() - start);
    return speed;
  }

  const TuningBench& bench_;
  const std::function<void(const Trial&)>& report_;
  Time deadline_;
  Duration longest_{};
  std::vector<Plan> tried_;
  Trial best_;
  std::exception_ptr last_failure_;
};

}  // namespace

TuningBench bench_for(const std::shared_ptr<gpu::Device>& opened, const TrimmerOptions& options,
                      const std::function<void()>& progress) {
  if (!opened->can_compile({.text = "no prebuilt kernel"})) {
    throw Error{Fault::compile,
                "tuning compiles new kernels, which needs NVRTC. Install NVIDIA's CUDA toolkit (12 "
                "or 13), or set CORELLA_NVRTC to the path of its library. Mining needs neither."};
  }
  // An allocation that fails lowers them for all later trials too.
  const auto limits =
      std::make_shared<DeviceLimits>(limits_of(opened->info(), opened->free_bytes(), options));
  const auto plan_of = [options, limits](const Tuning& tuning) {
    return make_plan(options.puzzle, *limits, tuning, options.fixed_rounds);
  };
  const auto speed_of = [opened, options, limits, plan_of, progress](const Tuning& tuning) {
    const auto trimmer =
        open_fitting(opened, *limits, [&] { return plan_of(tuning); }, options.compile);
    progress();
    self_test(*trimmer, options.puzzle);
    // The same graphs every time, so that chance favours no tuning.
    const auto run = run_benchmark(
        *trimmer, options.puzzle, kTrialTime,
        [&](std::uint64_t nonce) { return default_keys(options.puzzle.family, nonce); },
        [&](const Benchmark&) { progress(); });
    if (run.dropped_edges > 0)
      throw Error{Fault::self_test, "it dropped {} edges", run.dropped_edges};
    return run.graphs_per_second();
  };
  return {plan_of, speed_of};
}

Trial search_tuning(const TuningBench& bench, std::span<const Tuning> starts, Duration budget,
                    const std::function<void(const Trial&)>& report) {
  return Search{bench, budget, report}.run(starts);
}

}  // namespace corella
