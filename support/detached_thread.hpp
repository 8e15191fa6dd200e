#pragma once

#include <memory>
#include <mutex>
#include <thread>
#include <utility>

namespace corella {

// Runs `work` on a thread that nobody joins. The work waits until its thread is detached: when
// MinGW-w64 detaches a thread that has already ended, later threads come to share its record.
void run_detached(auto work) {
  const auto gate = std::make_shared<std::mutex>();
  const std::scoped_lock closed{*gate};
  std::thread{[gate, work = std::move(work)]() mutable {
    {
      const std::scoped_lock opened{*gate};
    }
    work();
  }}.detach();
}

}  // namespace corella
