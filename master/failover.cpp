#include "master/failover.hpp"

namespace corella {

Failover::Failover(std::size_t pools, Duration longest_wait, std::uint64_t seed)
    : longest_wait_{longest_wait} {
  for (std::uint32_t pool = 0; pool < pools; ++pool) {
    pools_.push_back({Backoff{longest_wait / 8, longest_wait, seed + pool}});
  }
}

std::vector<std::size_t> Failover::take_due(Time now) {
  std::vector<std::size_t> due;
  for (std::size_t index = 0; index < active().value_or(pools_.size()); ++index) {
    Pool& pool = pools_[index];
    if (pool.state == State::waiting && now >= pool.next_try) {
      pool.state = State::connecting;
      due.push_back(index);
    }
    if (!pool.failing) break;
  }
  return due;
}

void Failover::live(std::size_t pool, Time now) {
  pools_[pool].state = State::live;
  pools_[pool].live_since = now;
}

Duration Failover::lost(std::size_t pool, Time now) {
  auto& [backoff, state, failing, next_try, live_since] = pools_[pool];
  // A pool that hangs up right after each job must not be dialled in a tight loop.
  if (state == State::live && now - live_since >= longest_wait_) backoff.reset();
  failing = state != State::live || backoff.failures() > 0;
  state = State::waiting;
  next_try = now + backoff.next();
  return next_try - now;
}

void Failover::retired(std::size_t pool) {
  pools_[pool].state = State::waiting;
  pools_[pool].failing = false;
  pools_[pool].backoff.reset();
}

std::optional<std::size_t> Failover::active() const {
  for (std::size_t index = 0; index < pools_.size(); ++index) {
    if (pools_[index].state == State::live) return index;
  }
  return std::nullopt;
}

}  // namespace corella
