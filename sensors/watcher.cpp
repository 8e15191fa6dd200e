#include "sensors/watcher.hpp"

namespace corella::sensors {

Watcher::Watcher(std::function<Reading()> read)
    : thread_{[this, read = std::move(read)](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
          const Reading reading = read();
          std::unique_lock lock{mutex_};
          reading_ = reading;
          taken_ = Clock::now();
          stopped_.wait_for(lock, stop, std::chrono::seconds{1}, [] { return false; });
        }
      }} {}

Reading Watcher::latest(Time now) const {
  const std::scoped_lock lock{mutex_};
  return now - taken_ <= kShelfLife ? reading_ : Reading{};
}

}  // namespace corella::sensors
