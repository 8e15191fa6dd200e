#include "master/pools.hpp"

#include <algorithm>
#include <utility>

#include "support/log.hpp"
#include "support/random.hpp"

namespace corella {

Pools::Pools(EventLoop& loop, std::vector<PoolSettings> pools, Duration timeout,
             Callbacks callbacks)
    : loop_{loop},
      timeout_{timeout},
      callbacks_{std::move(callbacks)},
      // A try that hangs, a wait and a try that works then take under 30 s.
      failover_{pools.size(), timeout * 2 / 3, random_number()} {
  for (auto& pool : pools) links_.push_back({std::move(pool)});
}

void Pools::tick(Time now) {
  for (std::size_t index = 0; index < links_.size(); ++index) {
    Link& link = links_[index];
    if (const auto failure = link.session ? link.session->tick(now) : std::nullopt)
      lose(index, *failure);
    const bool outranked = in_use_ && index > *in_use_;
    if (outranked && link.connection && !(link.session && link.session->awaits_replies())) {
      hang_up(link, "");
      failover_.retired(index);
    }
  }
  for (const std::size_t index : failover_.take_due(now)) dial(index);
}

void Pools::dial(std::size_t index) {
  Link& link = links_[index];
  const auto opened = [this, &link, index] {
    link.session = std::make_unique<PoolSession>(
        link.settings, timeout_,
        PoolSession::Callbacks{
            .send = [&link](const std::string& line) { link.connection->send(line); },
            .job = [this, index](const stratum::Job& job) { take_job(index, job); },
            .settled = callbacks_.settled},
        Clock::now(), link.dead_pre_pow);
  };
  const auto received = [this, &link, index](std::string_view line) {
    if (const auto failure = link.session->receive(line, Clock::now())) lose(index, *failure);
  };
  log::debug("Pool {}: connecting.", to_string(link.settings));
  link.connection = connect(
      loop_, {link.settings.address, link.settings.tls, link.settings.fingerprint}, timeout_,
      {opened, received, [this, index](const std::string& reason) { lose(index, reason); }});
}

void Pools::take_job(std::size_t index, const stratum::Job& job) {
  if (!std::exchange(links_[index].newest_job, job)) failover_.live(index, Clock::now());
  if (!follow_active() && in_use_ == index) callbacks_.job(job);
}

void Pools::lose(std::size_t index, const std::string& reason) {
  Link& link = links_[index];
  // With no other pool to turn to, a doubtful job is better than none.
  if (links_.size() > 1 && link.session && link.session->job_is_dead() && link.newest_job) {
    link.dead_pre_pow = link.newest_job->pre_pow;
  }
  const auto advice = hang_up(link, reason);
  const double wait = in_seconds(failover_.lost(index, Clock::now()));
  log::warning("Pool {}: {}. Trying again {}.", to_string(link.settings), advice,
               wait == 0 ? "now" : formatted("in {:.1f} s", wait));
  callbacks_.failed(formatted("{}: {}", to_string(link.settings), advice));
  follow_active();
}

std::string Pools::hang_up(Link& link, const std::string& reason) {
  link.connection.reset();
  link.newest_job.reset();
  const auto session = std::move(link.session);
  return session ? session->close(reason) : reason;
}

bool Pools::follow_active() {
  const auto active = failover_.active();
  if (active == in_use_) return false;
  in_use_ = active;
  callbacks_.jobs_void();
  if (!active) return true;
  const Link& link = links_[*active];
  log::info("Mining on {}{}.", to_string(link.settings), *active > 0 ? ", a backup" : "");
  if (link.newest_job) callbacks_.job(*link.newest_job);
  return true;
}

void Pools::submit(Finding finding) {
  links_.at(in_use_.value_or(links_.size())).session->submit(std::move(finding), Clock::now());
}

bool Pools::await_replies() const {
  return std::ranges::any_of(
      links_, [](const Link& link) { return link.session && link.session->awaits_replies(); });
}

void Pools::close() {
  for (Link& link : links_) hang_up(link, "");
}

std::string Pools::active_name() const {
  return in_use_ ? to_string(links_[*in_use_].settings) : "";
}

}  // namespace corella
