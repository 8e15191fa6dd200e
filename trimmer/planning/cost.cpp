#include "trimmer/planning/cost.hpp"

#include <algorithm>
#include <cmath>

namespace corella {
namespace {

constexpr double kOperationsPerHash = 114;
constexpr double kOperationsPerCycle = 64;  // of a multiprocessor, NVIDIA's or AMD's
// Finding a bucket takes three for each further part of the arena, once in four entries of 6 bytes.
constexpr double kOperationsPerPartAndByte = 3.0 / 24;
constexpr double kUsableBandwidth = 0.85;
constexpr double kLaunchSeconds = 15e-6;     // mostly the idle ends of a short launch
constexpr double kIdleLaunchSeconds = 5e-6;  // one with next to nothing to do

}  // namespace

Cost cost_of(const Step& step, const PlanCore& plan, const EdgeCounts& entering) {
  const Traffic& traffic = plan.kernels[step.kernel].traffic;
  const double all = entering(1);
  const double live = entering(step.round);
  const double left = entering(step.round + 1);
  const auto sum = [&](double Cost::* what) {
    return (all * traffic.swept.*what) + (live * traffic.scanned.*what) +
           (step.share * ((live * traffic.taken.*what) + (left * traffic.kept.*what)));
  };
  return {sum(&Cost::bytes), sum(&Cost::hashes), sum(&Cost::operations)};
}

double seconds_for(std::span<const Step> steps, const PlanCore& plan, const DeviceLimits& device) {
  const EdgeCounts expected = [&](unsigned round) { return plan.survival.mean_after(round - 1); };
  double seconds = 0;
  for (const Step& step : steps) {
    const auto [bytes, hashes, operations] = cost_of(step, plan, expected);
    const double finding = kOperationsPerPartAndByte * (plan.arena.parts() - 1) * bytes;
    const double cycles =
        std::max(((hashes * kOperationsPerHash) + operations + finding) / kOperationsPerCycle,
                 bytes / (kUsableBandwidth * device.bytes_per_cycle));
    const double at_work = (step.share > 0 ? kLaunchSeconds : kIdleLaunchSeconds) +
                           (cycles / (device.multiprocessors * device.cycles_per_second));
    seconds += std::lerp(kIdleLaunchSeconds, at_work, step.likelihood);
  }
  return seconds;
}

}  // namespace corella
