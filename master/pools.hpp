#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "comms/connection.hpp"
#include "master/failover.hpp"
#include "master/pool_session.hpp"

namespace corella {

// Keeps the best pool that works connected, and presents it as one source of jobs.
class Pools {
 public:
  struct Callbacks {
    std::function<void(const stratum::Job&)> job;
    // Every job so far is void. A job follows at once if another pool has taken over.
    std::function<void()> jobs_void;
    std::function<void(Finding)> settled;
    std::function<void(const std::string& what)> failed;
  };

  Pools(EventLoop& loop, std::vector<PoolSettings> pools, Duration timeout, Callbacks callbacks);

  void tick(Time now);
  // For a job given since the last jobs_void.
  void submit(Finding finding);
  [[nodiscard]] bool await_replies() const;
  // Hangs up, and settles every share that has no reply.
  void close();

  // The pool in use, if any.
  [[nodiscard]] std::string active_name() const;

 private:
  struct Link {
    PoolSettings settings;
    std::unique_ptr<Connection> connection;
    std::unique_ptr<PoolSession> session;  // once the connection is open
    std::optional<stratum::Job> newest_job;
    Bytes dead_pre_pow;  // the pool is no use until it has moved on from this
  };

  void dial(std::size_t index);
  void take_job(std::size_t index, const stratum::Job& job);
  void lose(std::size_t index, const std::string& reason);
  static std::string hang_up(Link& link, const std::string& reason);
  // Returns whether the pool in use changed.
  bool follow_active();

  EventLoop& loop_;
  Duration timeout_;
  Callbacks callbacks_;
  std::vector<Link> links_;
  Failover failover_;
  std::optional<std::size_t> in_use_;
};

}  // namespace corella
