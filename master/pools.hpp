#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "comms/connection.hpp"
#include "master/failover.hpp"
#include "master/pool_session.hpp"
#include "master/standing.hpp"
#include "master/status.hpp"

namespace corella {

// Keeps the pools connected that Failover wants, and presents the best as one source of jobs.
class Pools {
 public:
  struct Callbacks {
    // `resumed` marks the first job after a break in the connection, which voids all others.
    std::function<void(const stratum::Job&, bool resumed)> job;
    // Every job so far is void. A job follows at once if another pool has taken over.
    std::function<void()> jobs_void;
    std::function<void(std::size_t rank)> took_over;
    std::function<void(Finding)> settled;
    std::function<void(const std::string& what)> failed;
  };

  Pools(EventLoop& loop, const MiningSettings& settings, Callbacks callbacks);

  void tick(Time now);
  // The pool in use has lost its connection, and has a moment to come back with the same job.
  [[nodiscard]] bool is_in_break() const { return break_ends_.has_value(); }
  // For a job given since the last jobs_void, and not in a break.
  void submit(Finding finding);
  // A share that was not sent, since its job was gone.
  void note_stale(const Finding& finding);
  [[nodiscard]] bool await_replies() const;
  // Hangs up, and settles every share that has no reply.
  void close();

  [[nodiscard]] std::string name_of(std::size_t rank) const {
    return to_string(links_[rank].settings);
  }
  [[nodiscard]] std::vector<PoolStatus> status() const;

 private:
  struct Link {
    [[nodiscard]] bool is_too_slow() const;
    // Why it seems not to pay.
    [[nodiscard]] std::optional<std::string> complaint(Time now) const;
    void note_share(const Finding& finding);

    PoolSettings settings;
    Standing standing;
    std::unique_ptr<Connection> connection;
    std::unique_ptr<PoolSession> session;  // once the connection is open
    std::optional<stratum::Job> newest_job;
    std::string last_error;
    bool is_doubted = false;
    bool needs_fresh_connection = false;  // which may be all that is wrong with it
  };

  void dial(std::size_t index);
  [[nodiscard]] PoolSession::Callbacks callbacks_of(std::size_t index);
  void take_job(std::size_t index, const stratum::Job& job);
  void rest(std::size_t index, const stratum::OtherAlgorithm& wanted);
  void lose(std::size_t index, const Parting& parting);
  static std::string hang_up(Link& link, const std::string& reason);
  [[nodiscard]] PoolState state_of(std::size_t index) const;
  [[nodiscard]] std::string complaint_of(std::size_t index, PoolState state) const;
  void judge(std::size_t index, Time now);
  // Returns whether the pool in use changed.
  bool follow_best(Time now);

  EventLoop& loop_;
  Duration timeout_;
  std::optional<unsigned> fixed_edge_bits_;
  Callbacks callbacks_;
  std::vector<Link> links_;
  Failover failover_;
  std::optional<std::size_t> in_use_;
  Time in_use_since_;
  std::optional<Time> break_ends_;
};

}  // namespace corella
