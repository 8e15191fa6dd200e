#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "comms/connection.hpp"
#include "config/mining.hpp"
#include "master/pools/policy.hpp"
#include "master/pools/session.hpp"

namespace corella {

// Carries out the policy's orders, tells it what happens, and presents the pool that it chooses as
// one source of jobs.
class Pools {
 public:
  struct Callbacks {
    // `resumed` marks the first job after a break in the connection, which voids all others.
    std::function<void(const stratum::Job&, bool resumed)> job;
    // Every job so far is void. A job follows at once if another pool has taken over.
    std::function<void()> jobs_void;
    std::function<void(const std::string& name, bool is_backup)> took_over;
    std::function<void(Finding)> settled;
    std::function<void(const std::string& what)> failed;
  };

  // The settings outlive it.
  Pools(EventLoop& loop, const MiningSettings& settings, Callbacks callbacks);

  // After a change to the settings. A pool that is still among them keeps its connection and its
  // record, and the others get a moment to answer the shares that they have.
  void reconfigure();
  void tick(Time now);
  // For a job given since the last jobs_void, and not in a break.
  void submit(Finding finding);
  [[nodiscard]] bool await_shares() const;
  // Hangs up, and settles every share that has no reply.
  void close();

  // For what it knows of the pool in use, and for the events that do not come from a pool.
  [[nodiscard]] PoolPolicy& policy() { return policy_; }
  [[nodiscard]] std::vector<PoolStatus> status() const;

 private:
  struct Link {
    PoolSettings settings;
    Family expected = Family::cuckatoo;  // whose dialect to try first
    std::optional<std::size_t> number;   // the policy's; nothing once a reload has dropped it
    Time dropped;
    std::unique_ptr<Connection> connection;
    std::unique_ptr<PoolSession> session;  // once the connection is open
    std::optional<stratum::Job> newest_job;
    bool has_spoken = false;      // stratum, on any connection
    bool has_understood = false;  // a request, likewise
    bool is_resting = false;
    bool is_doubted = false;
  };

  void carry_out(const PoolPolicy::Order& order, Time now);
  void dial(Link& link);
  [[nodiscard]] PoolSession::Callbacks callbacks_of(Link& link);
  [[nodiscard]] std::optional<Parting> take_job(Link& link, const stratum::Job& job);
  [[nodiscard]] std::optional<Parting> rest(Link& link, const stratum::OtherAlgorithm& wanted);
  [[nodiscard]] std::optional<Parting> refusal_of(Coin coin) const;
  [[nodiscard]] std::string objection_to(const Link& link, Coin coin) const;
  void lose(Link& link, Parting parting);
  static void hang_up(Link& link);
  void tell_of_doubts(Time now);
  // Returns whether the pool in use changed.
  bool follow_policy(Time now);

  EventLoop& loop_;
  const MiningSettings& settings_;
  Callbacks callbacks_;
  PoolPolicy policy_;
  std::vector<std::unique_ptr<Link>> links_;  // in the policy's order, and then those dropped
  const Link* in_use_ = nullptr;
};

}  // namespace corella
