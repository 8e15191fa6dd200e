#include "master/pools.hpp"

#include <algorithm>
#include <utility>

#include "support/log.hpp"
#include "support/random.hpp"

namespace corella {

bool Pools::Link::is_too_slow() const {
  return settings.max_latency && session && session->latency() > settings.max_latency;
}

std::optional<std::string> Pools::Link::complaint(Time now) const {
  return is_too_slow() ? "its replies take longer than --max-latency" : standing.complaint(now);
}

void Pools::Link::note_share(const Finding& finding) {
  // The shares that this hang-up cuts off are not the pool's doing, and would hide what is.
  if (needs_fresh_connection) return;
  needs_fresh_connection = standing.note_share(finding, awake_time());
}

Pools::Pools(EventLoop& loop, const MiningSettings& settings, Callbacks callbacks)
    : loop_{loop},
      timeout_{settings.timeout},
      callbacks_{std::move(callbacks)},
      failover_{settings.pools.size(), timeout_, random_number()} {
  if (settings.sizing != Sizing::by_chain) fixed_edge_bits_ = settings.puzzle.edge_bits;
  for (const auto& pool : settings.pools) links_.push_back({pool, Standing{timeout_}});
}

void Pools::tick(Time now) {
  for (std::size_t index = 0; index < links_.size(); ++index) {
    Link& link = links_[index];
    if (const auto parting = link.session ? link.session->tick(now) : std::nullopt)
      lose(index, *parting);
    if (link.needs_fresh_connection) lose(index, {"its shares keep being lost"});
    const bool awaits_replies = link.session && link.session->awaits_replies();
    if (link.connection && in_use_ != index && failover_.is_outranked(index) && !awaits_replies) {
      hang_up(link, "");
      failover_.retired(index);
    }
  }
  follow_best(now);
  for (const std::size_t index : failover_.take_due(now)) dial(index);
}

void Pools::dial(std::size_t index) {
  Link& link = links_[index];
  const auto opened = [this, &link, index] {
    link.session =
        std::make_unique<PoolSession>(link.settings, timeout_, callbacks_of(index), awake_time());
  };
  const auto received = [this, &link, index](std::string_view line) {
    if (const auto parting = link.session->receive(line, awake_time())) lose(index, *parting);
  };
  log::debug("Pool {}: connecting.", name_of(index));
  link.connection = connect(
      loop_, link.settings, timeout_,
      {opened, received, [this, index](const std::string& reason) { lose(index, {reason}); }});
}

PoolSession::Callbacks Pools::callbacks_of(std::size_t index) {
  Link& link = links_[index];
  return {.send = [&link](const std::string& line) { link.connection->send(line); },
          .job = [this, index](const stratum::Job& job) { take_job(index, job); },
          .other_algorithm = [this, index](const auto& wanted) { rest(index, wanted); },
          .settled =
              [this, &link](Finding finding) {
                link.note_share(finding);
                callbacks_.settled(std::move(finding));
              }};
}

void Pools::take_job(std::size_t index, const stratum::Job& job) {
  const Time now = awake_time();
  Link& link = links_[index];
  link.newest_job = job;
  link.last_error.clear();
  link.standing.note_job(job, fixed_edge_bits_, now);
  failover_.heard_job(index, Failover::State::live, now);
  const bool resumed = in_use_ == index && std::exchange(break_ends_, {});
  if (!follow_best(now) && in_use_ == index) callbacks_.job(job, resumed);
}

void Pools::rest(std::size_t index, const stratum::OtherAlgorithm& wanted) {
  Link& link = links_[index];
  if (failover_.state_of(index) != Failover::State::resting) {
    log::info(
        "Pool {}: its chain wants {} for the next block, and has no work for Corella until it "
        "wants Cuckatoo.",
        name_of(index), wanted.name);
  }
  link.newest_job.reset();
  link.last_error.clear();
  link.standing.note_other_algorithm(awake_time());
  failover_.heard_job(index, Failover::State::resting, awake_time());
  if (in_use_ == index) break_ends_.reset();
  follow_best(awake_time());
}

void Pools::lose(std::size_t index, const Parting& parting) {
  const Time now = awake_time();
  Link& link = links_[index];
  link.last_error = hang_up(link, parting.reason);
  const Duration wait = parting.cause == Parting::Cause::refused_login
                            ? failover_.refused(index, now)
                            : failover_.lost(index, now);
  log::warning("Pool {}: {}. Trying again {}.", name_of(index), link.last_error,
               wait == Duration{} ? "now" : formatted("in {:.1f} s", in_seconds(wait)));
  callbacks_.failed(formatted("{}: {}", name_of(index), link.last_error));
  if (in_use_ == index) {
    const bool job_may_hold = parting.cause == Parting::Cause::connection;
    break_ends_ = job_may_hold ? break_ends_.value_or(now + (timeout_ / 3)) : now;
  }
  follow_best(now);
}

std::string Pools::hang_up(Link& link, const std::string& reason) {
  link.connection.reset();
  link.newest_job.reset();
  link.standing.note_no_job();
  const auto session = std::move(link.session);
  auto advice = session ? session->close(reason) : reason;
  link.needs_fresh_connection = false;
  return advice;
}

void Pools::judge(std::size_t index, Time now) {
  Link& link = links_[index];
  const bool was_doubted =
      std::exchange(link.is_doubted, link.standing.is_doubtful(now) || link.is_too_slow());
  failover_.set_doubtful(index, link.is_doubted);
  if (was_doubted || !link.is_doubted) return;
  const auto complaint = formatted("{}: {}", name_of(index), link.complaint(now).value_or(""));
  const double wait = in_seconds(link.standing.left_on_bench(now));
  log::warning("Pool {}. {} is used only if no better pool gives work.", complaint,
               wait > 0 ? formatted("For {:.0f} s, it", wait) : "It");
  callbacks_.failed(complaint);
}

bool Pools::follow_best(Time now) {
  for (std::size_t index = 0; index < links_.size(); ++index) judge(index, now);
  if (now < break_ends_ && !failover_.best_paying()) return false;
  break_ends_.reset();
  const auto best = failover_.best();
  if (best == in_use_) return false;
  in_use_ = best;
  in_use_since_ = now;
  callbacks_.jobs_void();
  if (!best) return true;
  callbacks_.took_over(*best);
  if (const auto& job = links_[*best].newest_job) callbacks_.job(*job, false);
  return true;
}

void Pools::submit(Finding finding) {
  links_.at(in_use_.value_or(links_.size())).session->submit(std::move(finding), awake_time());
}

void Pools::note_stale(const Finding& finding) {
  // Just after a switch, it was found for the pool before.
  if (in_use_ && !is_in_break() && awake_time() - in_use_since_ > timeout_ / 3)
    links_[*in_use_].note_share(finding);
}

bool Pools::await_replies() const {
  return std::ranges::any_of(
      links_, [](const Link& link) { return link.session && link.session->awaits_replies(); });
}

void Pools::close() {
  for (Link& link : links_) hang_up(link, "");
}

PoolState Pools::state_of(std::size_t index) const {
  const Link& link = links_[index];
  if (in_use_ == index) return PoolState::in_use;
  if (failover_.state_of(index) == Failover::State::live)
    return link.is_doubted || failover_.is_flapping(index) ? PoolState::not_paying
                                                           : PoolState::standby;
  if (failover_.state_of(index) == Failover::State::resting) return PoolState::resting;
  if (!link.last_error.empty() && !failover_.is_outranked(index)) return PoolState::down;
  return link.connection ? PoolState::connecting : PoolState::standby;
}

std::string Pools::complaint_of(std::size_t index, PoolState state) const {
  const Link& link = links_[index];
  if (state == PoolState::down) return link.last_error;
  const bool flaps = failover_.is_flapping(index) && !failover_.is_outranked(index);
  return link.complaint(awake_time()).value_or(flaps ? "it keeps hanging up" : "");
}

std::vector<PoolStatus> Pools::status() const {
  std::vector<PoolStatus> pools;
  for (std::size_t index = 0; index < links_.size(); ++index) {
    const Link& link = links_[index];
    const PoolState state = state_of(index);
    PoolStatus& pool =
        pools.emplace_back(PoolStatus{name_of(index), state, complaint_of(index, state)});
    if (const auto latency = link.session ? link.session->latency() : std::nullopt)
      pool.latency_seconds = in_seconds(*latency);
  }
  return pools;
}

}  // namespace corella
