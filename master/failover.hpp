#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "master/backoff.hpp"

namespace corella {

// Which pools to dial, and which to mine on: the best that pays, or else the best that gives work.
// Pools are numbered in order of preference. Those ahead of the best that pays are tried all the
// while.
class Failover {
 public:
  // A pool is live while it has a job for Corella, and resting while it has one for others.
  enum class State : std::uint8_t { waiting, connecting, resting, live };

  Failover(std::size_t pools, Duration timeout, std::uint64_t seed);

  // The pools to dial now. They count as connecting from here on.
  [[nodiscard]] std::vector<std::size_t> take_due(Time now);
  void heard_job(std::size_t pool, State state, Time now);
  void set_doubtful(std::size_t pool, bool doubtful) { pools_[pool].doubtful = doubtful; }
  // These two return the wait before its next try.
  Duration lost(std::size_t pool, Time now);
  Duration refused(std::size_t pool, Time now);
  // Closed because it is outranked.
  void retired(std::size_t pool);

  [[nodiscard]] State state_of(std::size_t pool) const { return pools_[pool].state; }
  [[nodiscard]] bool is_flapping(std::size_t pool) const { return pools_[pool].flapping; }
  [[nodiscard]] std::optional<std::size_t> best() const;
  [[nodiscard]] std::optional<std::size_t> best_paying() const;
  [[nodiscard]] bool is_outranked(std::size_t pool) const {
    return pool > best_paying().value_or(pool);
  }

 private:
  struct Pool {
    Backoff after_loss;
    Backoff after_refusal;
    State state = State::waiting;
    bool failing = false;   // its last try gave no lasting service
    bool doubtful = false;  // it seems not to pay
    bool flapping = false;  // it hangs up soon after its jobs, and must first stay for a while
    Time next_try;
    Time since;  // that it was dialled, or gave its first job
  };

  [[nodiscard]] bool has_lasted(const Pool& pool, Time now) const;

  Duration timeout_;
  std::vector<Pool> pools_;
};

}  // namespace corella
