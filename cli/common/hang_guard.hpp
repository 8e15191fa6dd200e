#pragma once

#include <atomic>
#include <functional>
#include <thread>

#include "cli/common/options.hpp"
#include "console/output.hpp"
#include "solver/hang_detector.hpp"

namespace corella::cli {

// Ends a standalone command with an error once its device has stopped making progress. It ends the
// process, because a thread that is stuck in a driver cannot be joined.
class HangGuard {
 public:
  // Finds the device, which can hang too. Without a timeout, a GPU gets kLongestStart and
  // anything else all the time it needs. `last_words` tells of a hang, and gives the exit status.
  explicit HangGuard(const DeviceOptions& options,
                     std::function<int(const Error&)> last_words = complain);

  [[nodiscard]] const gpu::DeviceInfo& device() const { return device_; }

  // The time that `report` takes is not the device's: a pipe may be full.
  void progress(const std::function<void()>& report = [] {});

 private:
  Duration patience_;
  HangDetector hangs_;
  std::atomic<Time> deadline_;
  gpu::DeviceInfo device_;
  std::jthread thread_;
};

}  // namespace corella::cli
