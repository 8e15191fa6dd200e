#pragma once

#include <chrono>

namespace corella {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;
using Duration = Clock::duration;

// A time that stands still while this process is suspended or stopped, so that no device or peer is
// blamed for that. Whoever goes by it asks at least once a second.
[[nodiscard]] Time awake_time();

// Seconds since 1970, for people to read. It may jump.
[[nodiscard]] inline double calendar_time() {
  return std::chrono::duration<double>{std::chrono::system_clock::now().time_since_epoch()}.count();
}

[[nodiscard]] inline double in_seconds(Duration duration) {
  return std::chrono::duration<double>{duration}.count();
}

[[nodiscard]] inline double in_milliseconds(Duration duration) {
  return 1000 * in_seconds(duration);
}

[[nodiscard]] inline Duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Duration>(std::chrono::duration<double>{seconds});
}

}  // namespace corella
