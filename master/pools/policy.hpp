#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "master/backoff.hpp"
#include "master/pools/evidence.hpp"
#include "master/pools/parting.hpp"
#include "master/status.hpp"

namespace corella {

// Judges the pools: which one to mine on, whom to dial, ask or hang up on, and why. It has no
// socket and no clock. Pools are numbered in order of preference, and those ahead of the best that
// pays are tried all the while.
class PoolPolicy {
 public:
  struct Order {
    enum class Kind : std::uint8_t { dial, ask_for_job, keep_alive, hang_up, retire };

    Kind kind;
    std::size_t pool;
    std::string reason;  // for hanging up, which lost() must follow
  };

  PoolPolicy(Duration timeout, std::uint64_t seed) : timeout_{timeout}, seed_{seed} {}

  // For each pool from now on, its number so far, or nothing if it is new.
  void rearrange(std::span<const std::optional<std::size_t>> origins,
                 std::optional<Duration> max_latency);

  // Events. `objection` says why what would be mined for a job is worthless, if it is.
  void opened(std::size_t pool, Time now);
  void heard(std::size_t pool, Time now);
  void answered(std::size_t number, stratum::Request request, Duration latency, Time now);
  void gave_job(std::size_t number, const stratum::Job& job, std::string objection, Time now);
  void wants(std::size_t number, std::string other_algorithm, std::string objection, Time now);
  void sent_share(std::size_t number, const Finding& finding, Time now);
  void settled(std::size_t number, const Finding& finding, Time now);
  // Returns the wait before its next try.
  Duration lost(std::size_t number, const Parting& parting, Time now);
  // These two are of the pool in use: a share whose job had ended, and what a worker reports.
  void went_stale(Finding finding, Time now);
  void note_graphs(std::uint64_t finished, std::uint64_t abandoned, Time now);

  // They count as carried out.
  [[nodiscard]] std::vector<Order> take_orders(Time now);
  // The pool to mine on, after the latest events.
  std::optional<std::size_t> choose(Time now);

  // The pool in use has lost its connection, and has a moment to come back with the same job.
  [[nodiscard]] bool is_in_break() const { return break_ends_.has_value(); }
  // Of the pool in use:
  [[nodiscard]] bool dares(Gamble gamble) const;
  [[nodiscard]] bool refuses_replaced_jobs() const;
  [[nodiscard]] bool scales_difficulty() const;

  // Why any sound pool is preferred to this one; empty if none is.
  [[nodiscard]] std::string doubt_of(std::size_t pool, Time now) const;
  [[nodiscard]] Duration left_on_bench(std::size_t number, Time now) const;
  // Less its name.
  [[nodiscard]] PoolStatus status_of(std::size_t number, Time now) const;

 private:
  // A pool is live while it has a job for Corella, and resting while it has one for others.
  enum class Stage : std::uint8_t { waiting, dialled, open, resting, live };
  enum class Grade : std::uint8_t { sound, troublesome, worthless };

  // What holds for one connection.
  struct Visit {
    Stage stage = Stage::waiting;
    Time since;  // that it reached this stage, or else gave its first job
    Time last_heard;
    Time last_asked;
    Time last_asked_for_job;
    Time last_new_job;
    std::optional<Time> oldest_unechoed_share;  // nothing at all has come since it was sent
    std::size_t awaited_shares = 0;
    std::optional<Duration> latency;
    bool answers_keepalives = false;
    bool owes_job = false;   // a stale reply shows that there is a newer one
    bool is_spoilt = false;  // a fresh connection may be all that the pool needs
    std::string wanted;      // the other algorithm, while it rests
    std::string objection;
  };

  struct Pool {
    Backoff after_loss;
    Backoff after_refusal;
    Visit visit;
    Time next_try;
    std::string last_error;
    bool is_failing = false;  // its last try gave no lasting service

    std::optional<Time> steady_since;  // a prompt return after a reset is no interruption
    Time last_served;
    unsigned outages = 0;

    std::optional<stratum::Job> last_job;
    Time tip_since;
    std::optional<Time> resting_since;
    bool pushes_tips = true;

    Suspicion of_shares;
    Time next_judged;            // only a share that is sent from then on is judged
    std::deque<Finding> losses;  // the last few that were judged, the newest first
    std::deque<Outcome> recent;  // of all shares, likewise
    Suspicion of_graphs;
    unsigned slow_replies = 0;  // in a row
    Bench for_slowness;
    Habit takes_replaced;
    Habit takes_scaled;
  };

  struct GraphCounts {
    std::uint64_t finished = 0;
    std::uint64_t abandoned = 0;
    std::optional<Time> due;
  };

  void serves(Pool& pool, Stage stage, Time now);
  void judge_share(Pool& pool, const Finding& finding, Time now);
  void judge_graphs(Time now);
  [[nodiscard]] std::optional<std::string> reason_to_hang_up(const Pool& pool, Time now) const;
  [[nodiscard]] std::optional<Order::Kind> take_question(Pool& pool, Time now) const;
  void add_dials(std::vector<Order>& orders, Time now);

  [[nodiscard]] bool has_lasted(const Pool& pool, Time now) const;
  [[nodiscard]] bool is_unsteady(const Pool& pool, Time now) const;
  [[nodiscard]] static std::string fault_in_jobs(const Pool& pool, Time now);
  [[nodiscard]] std::string complaint_of(const Pool& pool, Time now) const;
  [[nodiscard]] Grade grade_of(const Pool& pool, Time now) const;
  [[nodiscard]] std::optional<std::size_t> first_live(Grade worst, Time now) const;
  [[nodiscard]] bool is_outranked(std::size_t pool, Time now) const;

  Duration timeout_;
  std::uint64_t seed_;
  std::optional<Duration> max_latency_;
  std::vector<Pool> pools_;
  std::optional<std::size_t> in_use_;
  Time in_use_since_;
  std::optional<Time> break_ends_;
  GraphCounts graphs_;
};

}  // namespace corella
