#pragma once

#include <chrono>

namespace corella {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

[[nodiscard]] inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

[[nodiscard]] inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

}  // namespace corella
