#pragma once

#include "comms/worker_protocol.hpp"
#include "solver/pipeline.hpp"
#include "support/clock.hpp"

namespace corella {

// Which graph a worker starts next, and which it gives up.
class WorkSource {
 public:
  // Older than this, a job is surely dead and only wastes power.
  static constexpr Duration kOldestJob = std::chrono::minutes{30};

  explicit WorkSource(Family family = Family::cuckatoo) : family_{family} {}

  // Graphs of earlier jobs go on, unless this one is on a new tip. Fails with Fault::protocol if
  // the job cannot be one of this family.
  void assign(protocol::Job job, Time now);
  void pause();

  [[nodiscard]] bool has_work(Time now) const;
  // Only while has_work().
  [[nodiscard]] GraphTask take();

 private:
  Family family_;
  protocol::Job job_;  // with the nonces still to do
  Keys given_keys_{};  // if it has no pre_pow
  Time received_;
  std::stop_source tip_;
};

}  // namespace corella
