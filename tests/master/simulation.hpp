#pragma once

#include <functional>
#include <map>
#include <random>

#include "master/pools/policy.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {

// How a simulated pool behaves. By default it is honest.
struct Conduct {
  Duration latency = 80ms;
  double jitter = 0.2;  // of the latency, either way
  Duration tip_time = 60s;
  double rejected = 0;  // shares of all, whatever their worth
  double called_stale = 0;
  bool answers_shares = true;
  bool answers_keepalives = true;
  bool pushes_jobs = true;
  bool is_silent = false;
  Duration up_for = Duration::max() / 2;  // and then down, in turns
  Duration down_for{};
};

struct SimulatedRig {
  double graphs_per_second = 3;
  double difficulty = 1;

  [[nodiscard]] double shares_per_second() const { return graphs_per_second / 42 / difficulty; }
};

// A rig that mines by a PoolPolicy, a second at a time. Tips and shares come by seeded chance.
class Simulation {
 public:
  struct Pool {
    Conduct conduct;
    std::uint64_t connection = 0;  // counts both opening and closing, so it is odd while open
    std::uint64_t height = 1;
    std::uint64_t told_height = 0;
    std::map<std::uint64_t, Finding> awaited;
    std::uint64_t dials = 0;
    std::uint64_t shares = 0;
    std::uint64_t accepted = 0;
    Duration time_in_use{};
  };

  Simulation(const std::vector<Conduct>& conducts, SimulatedRig rig, std::uint64_t seed = 1,
             std::optional<Duration> max_latency = {})
      : policy{15s, seed}, rig_{rig}, random_{seed} {
    for (const Conduct& conduct : conducts) pools.push_back({conduct});
    policy.rearrange(std::vector<std::optional<std::size_t>>(pools.size()), max_latency);
    for (std::size_t pool = 0; pool < pools.size(); ++pool) await_tip(pool);
    await_share();
  }

  // Returns whether `done` ended it.
  bool run(Duration span, const std::function<bool()>& done = {}) {
    for (const Time end = now + span; now < end;) {
      const Time next = now + 1s;
      while (!events_.empty() && events_.begin()->first <= next) {
        const auto event = events_.extract(events_.begin());
        now = event.key();
        event.mapped()();
        follow_policy();
        if (done && done()) return true;
      }
      now = next;
      tick();
    }
    return false;
  }

  PoolPolicy policy;
  std::vector<Pool> pools;
  Time now{100h};
  std::optional<std::size_t> in_use;
  unsigned switches = 0;
  unsigned desertions = 0;  // of a connected pool, for one behind it

 private:
  using Kind = PoolPolicy::Order::Kind;

  double chance() { return std::uniform_real_distribution{}(random_); }
  Duration wait_for(double per_second) {
    return from_seconds(std::exponential_distribution{per_second}(random_));
  }
  [[nodiscard]] bool is_up(const Conduct& conduct) const {
    return (now - Time{100h}) % (conduct.up_for + conduct.down_for) < conduct.up_for;
  }

  // After the pool's latency, unless its connection has closed by then.
  void hear(std::size_t number, std::function<void(Duration)> take) {
    const Pool& pool = pools[number];
    if (pool.conduct.is_silent) return;
    const auto latency = from_seconds(in_seconds(pool.conduct.latency) *
                                      (1 + (pool.conduct.jitter * ((2 * chance()) - 1))));
    events_.emplace(now + latency, [=, this, connection = pool.connection, take = std::move(take)] {
      if (pools[number].connection != connection) return;
      policy.heard(number, now);
      take(latency);
    });
  }

  void tell_job(std::size_t number, bool is_answer) {
    hear(number, [=, this, height = pools[number].height](Duration latency) {
      Pool& pool = pools[number];
      if (is_answer) policy.answered(number, stratum::Request::job, latency, now);
      if (height < pool.told_height) return;
      if (std::exchange(pool.told_height, height) != height && in_use == number) {
        graphs_ = 0;
        abandoned_ += 2;
      }
      stratum::Job job = job_at(height);
      job.is_answer = is_answer;
      policy.gave_job(number, job, "", now);
    });
  }

  void await_tip(std::size_t number) {
    events_.emplace(now + wait_for(1 / in_seconds(pools[number].conduct.tip_time)), [=, this] {
      Pool& pool = pools[number];
      ++pool.height;
      if (pool.connection % 2 == 1 && pool.conduct.pushes_jobs) tell_job(number, false);
      await_tip(number);
    });
  }

  void await_share() {
    events_.emplace(now + wait_for(rig_.shares_per_second()), [this] {
      if (in_use && !policy.is_in_break() && pools[*in_use].conduct.tip_time > 10s) submit(*in_use);
      await_share();
    });
  }

  void submit(std::size_t number) {
    Pool& pool = pools[number];
    const std::uint64_t id = ++pool.shares;
    policy.sent_share(number, pool.awaited[id] = {.sent = now}, now);
    events_.emplace(now + 30s, [=, this] { settle(number, id, Outcome::unanswered); });
    if (!pool.conduct.answers_shares) return;
    hear(number, [=, this, height = pool.told_height](Duration latency) {
      const Conduct& conduct = pools[number].conduct;
      policy.answered(number, stratum::Request::share, latency, now);
      const bool is_stale = height != pools[number].height || chance() < conduct.called_stale;
      const Outcome in_time = chance() < conduct.rejected ? Outcome::rejected : Outcome::accepted;
      settle(number, id, is_stale ? Outcome::stale : in_time);
    });
  }

  void settle(std::size_t number, std::uint64_t id, Outcome outcome) {
    auto share = pools[number].awaited.extract(id);
    if (!share) return;
    share.mapped().outcome = outcome;
    pools[number].accepted += outcome == Outcome::accepted ? 1 : 0;
    policy.settled(number, share.mapped(), now);
  }

  void close(std::size_t number) {
    Pool& pool = pools[number];
    pool.connection += pool.connection % 2;
    while (!pool.awaited.empty()) settle(number, pool.awaited.begin()->first, Outcome::unanswered);
  }

  void lose(std::size_t number) {
    close(number);
    policy.lost(number, {"gone"}, now);
  }

  void carry_out(const PoolPolicy::Order& order) {
    const std::size_t number = order.pool;
    Pool& pool = pools[number];
    if (order.kind == Kind::retire) close(number);
    if (order.kind == Kind::hang_up) lose(number);
    if (order.kind == Kind::ask_for_job) tell_job(number, true);
    if (order.kind == Kind::keep_alive && pool.conduct.answers_keepalives) {
      hear(number, [=, this](Duration latency) {
        policy.answered(number, stratum::Request::keepalive, latency, now);
      });
    }
    if (order.kind != Kind::dial) return;
    ++pool.dials;
    if (!is_up(pool.conduct)) return lose(number);
    ++pool.connection;
    policy.opened(number, now);
    tell_job(number, true);
  }

  void follow_policy() {
    const auto before = std::exchange(in_use, policy.choose(now));
    if (!in_use || in_use == before) return;
    if (std::exchange(last_in_use_, in_use).value_or(*in_use) != in_use) ++switches;
    if (before && before < in_use && pools[*before].connection % 2 == 1) ++desertions;
  }

  void tick() {
    for (std::size_t number = 0; number < pools.size(); ++number) {
      if (pools[number].connection % 2 == 1 && !is_up(pools[number].conduct)) lose(number);
    }
    graphs_ += rig_.graphs_per_second;
    const auto finished = static_cast<std::uint64_t>(graphs_);
    graphs_ -= static_cast<double>(finished);
    policy.note_graphs(finished, std::exchange(abandoned_, 0), now);
    for (const auto& order : policy.take_orders(now)) carry_out(order);
    follow_policy();
    if (in_use) pools[*in_use].time_in_use += 1s;
  }

  SimulatedRig rig_;
  std::mt19937_64 random_;
  std::multimap<Time, std::function<void()>> events_;
  std::optional<std::size_t> last_in_use_;
  double graphs_ = 0;  // under way
  std::uint64_t abandoned_ = 0;
};

}  // namespace corella::test
