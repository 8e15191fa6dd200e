#pragma once

#include <functional>
#include <optional>

namespace corella::sensors {

// The mean power of a run.
class PowerMeter {
 public:
  // Reads once at the start, since a driver's first answer is slow.
  explicit PowerMeter(std::function<std::optional<double>()> watts) : watts_{std::move(watts)} {
    watts_();
  }

  // Call it as often as you like, with the time since the run began.
  void sample(double seconds) {
    if (seconds < next_sample_) return;
    next_sample_ = seconds + 0.25;
    if (const auto watts = watts_()) {
      sum_ += *watts;
      ++samples_;
    }
  }

  [[nodiscard]] std::optional<double> mean_watts() const {
    return samples_ > 0 ? std::optional{sum_ / samples_} : std::nullopt;
  }

 private:
  std::function<std::optional<double>()> watts_;
  double next_sample_ = 1;  // drivers report the mean of the last second
  double sum_ = 0;
  unsigned samples_ = 0;
};

}  // namespace corella::sensors
