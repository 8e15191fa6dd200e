#pragma once

#include <mutex>
#include <set>

#include "pow/puzzle.hpp"
#include "support/clock.hpp"
#include "support/error.hpp"

namespace corella {

// For a GPU to open, compile its kernels and finish a graph.
inline constexpr Duration kLongestStart = std::chrono::minutes{5};

// The same for a CPU, which takes up to a microsecond for each edge of that graph.
[[nodiscard]] Duration longest_start_on_a_cpu(const Puzzle& puzzle);

[[nodiscard]] Error hang_of(std::string_view device);

// Decides that a device hangs. Each piece of work has a deadline of its own in awake_time(), since
// one workspace can hang while another goes on. Any thread may call it.
class HangDetector {
 public:
  // Returns the deadline, by which the work is known.
  Time expect_by(Time deadline);
  void done(Time deadline);

  [[nodiscard]] bool hung(Time now) const;

 private:
  mutable std::mutex mutex_;
  std::multiset<Time> deadlines_;
};

}  // namespace corella
