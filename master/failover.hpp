#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "master/backoff.hpp"

namespace corella {

// Which pools to dial, and which to mine on. Pools are numbered in order of preference.
// A pool is live once it has given a job. Those ahead of the one in use are tried all the while.
class Failover {
 public:
  Failover(std::size_t pools, Duration longest_wait, std::uint64_t seed);

  // The pools to dial now. They count as connecting from here on.
  [[nodiscard]] std::vector<std::size_t> take_due(Time now);
  void live(std::size_t pool, Time now);
  // Returns the wait before its next try.
  Duration lost(std::size_t pool, Time now);
  // Closed because a better one is in use.
  void retired(std::size_t pool);

  [[nodiscard]] std::optional<std::size_t> active() const;

 private:
  enum class State : std::uint8_t { waiting, connecting, live };
  struct Pool {
    Backoff backoff;
    State state = State::waiting;
    bool failing = false;  // its last try gave no lasting service
    Time next_try;
    Time live_since;
  };

  Duration longest_wait_;
  std::vector<Pool> pools_;
};

}  // namespace corella
