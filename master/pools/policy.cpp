#include "master/pools/policy.hpp"

#include <algorithm>
#include <utility>

#include "support/format.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

// In timeouts, which are 15 s by default.
constexpr double kHeadStart = 1.0 / 6;  // after this, the next pool is dialled too
constexpr double kMoment = 0.2;         // losses within it have one cause
constexpr double kBreak = 1.0 / 3;
// A try that hangs, this wait and a try that works take under two timeouts.
constexpr double kLongestRetry = 2.0 / 3;
constexpr double kKeepaliveEvery = 2.0 / 3;
constexpr int kSilenceAfterShare = 2;
constexpr int kSilence = 3;
constexpr int kSilenceWithoutKeepalives = 20;
constexpr int kLongestRetryAfterRefusal = 20;  // pools ban those who insist
constexpr int kLongestProbation = 40;

// In the chain's times for a block.
constexpr double kAskForJobEvery = 0.5;
constexpr int kLongestWithoutJob = 10;
constexpr int kLongestTip = 20;  // a chain of one-minute blocks takes so long once in 900 years

constexpr Duration kLongestRest = 3h;
constexpr Duration kForAllReports = 3s;  // workers report every second
constexpr unsigned kMostSlowReplies = 3;
constexpr std::size_t kNamedLosses = 5;
constexpr std::size_t kRecentShares = 20;

Duration times(double factor, Duration unit) {
  return std::chrono::duration_cast<Duration>(factor * unit);
}

Duration block_time_of(const std::optional<stratum::Job>& job) {
  return chain_of(job ? job->coin : Coin::unknown).block_time;
}

template <class T>
void remember(std::deque<T>& latest, T newest, std::size_t most) {
  latest.push_front(std::move(newest));
  if (latest.size() > most) latest.pop_back();
}

// The commonest, so that one share lost to a new tip or a reset does not change the advice.
std::string cause_of(const std::deque<Finding>& losses) {
  const Finding& typical = *std::ranges::max_element(losses, {}, [&](const Finding& loss) {
    return std::ranges::count(losses, loss.outcome, &Finding::outcome);
  });
  return formatted("it loses too many shares; the last were most often {}, as {}. {}",
                   name_of(typical.outcome.value_or(Outcome::unanswered)), typical.reason,
                   typical.outcome == Outcome::rejected
                       ? "Check --algo, the login, and the port's coin"
                       : "Check the pool's status page, and this machine's network");
}

}  // namespace

void PoolPolicy::rearrange(std::span<const std::optional<std::size_t>> origins,
                           std::optional<Duration> max_latency) {
  max_latency_ = max_latency;
  const auto before = std::exchange(pools_, {});
  const auto was_in_use = std::exchange(in_use_, std::nullopt);
  const Duration retry = times(kLongestRetry, timeout_);
  for (const auto& origin : origins) {
    if (origin && origin == was_in_use) in_use_ = pools_.size();
    Pool& pool = pools_.emplace_back(
        origin ? before.at(*origin)
               : Pool{{retry / 8, retry, ++seed_},
                      {2 * timeout_, kLongestRetryAfterRefusal * timeout_, seed_}});
    pool.next_try = {};  // whoever reloads may have put the account right
    if (!max_latency) pool.for_slowness = {};
  }
  if (!in_use_) break_ends_.reset();
}

void PoolPolicy::opened(std::size_t pool, Time now) {
  pools_[pool].visit = {.stage = Stage::open,
                        .since = pools_[pool].visit.since,
                        .last_heard = now,
                        .last_asked = now,
                        .last_asked_for_job = now,
                        .last_new_job = now};
}

void PoolPolicy::heard(std::size_t pool, Time now) {
  pools_[pool].visit.last_heard = now;
  pools_[pool].visit.oldest_unechoed_share.reset();
}

void PoolPolicy::answered(std::size_t number, stratum::Request request, Duration latency,
                          Time now) {
  Pool& pool = pools_[number];
  Visit& visit = pool.visit;
  visit.answers_keepalives |= request == stratum::Request::keepalive;
  visit.latency = (3 * visit.latency.value_or(latency) + latency) / 4;
  pool.slow_replies = max_latency_ && latency > *max_latency_ ? pool.slow_replies + 1 : 0;
  if (pool.slow_replies < kMostSlowReplies) return;
  // The bench ends by itself, since a pool that gets no shares may never be measured again.
  if (pool.for_slowness.left(now) == Duration{}) pool.for_slowness.begin(now, timeout_);
  pool.for_slowness.hold_until(now + (kSilence * timeout_));
}

void PoolPolicy::serves(Pool& pool, Stage stage, Time now) {
  if (std::exchange(pool.visit.stage, stage) < Stage::resting) {
    pool.visit.since = now;
    if (pool.steady_since && now - pool.last_served > times(kBreak, timeout_)) {
      ++pool.outages;
      pool.steady_since.reset();
    }
    pool.steady_since = pool.steady_since.value_or(now);
  }
  pool.last_error.clear();
}

void PoolPolicy::gave_job(std::size_t number, const stratum::Job& job, std::string objection,
                          Time now) {
  Pool& pool = pools_[number];
  const bool is_first = pool.visit.stage != Stage::live;
  if (!pool.last_job || !job.has_tip_of(*pool.last_job)) {
    pool.tip_since = now;
    if (!is_first) pool.pushes_tips = !job.is_answer;
  }
  if (is_first || job.pre_pow != pool.last_job.value_or(job).pre_pow) pool.visit.last_new_job = now;
  serves(pool, Stage::live, now);
  pool.last_job = job;
  pool.resting_since.reset();
  pool.visit.objection = std::move(objection);
  if (in_use_ == number) break_ends_.reset();
}

void PoolPolicy::wants(std::size_t number, std::string other_algorithm, std::string objection,
                       Time now) {
  Pool& pool = pools_[number];
  serves(pool, Stage::resting, now);
  pool.resting_since = pool.resting_since.value_or(now);
  pool.visit.last_new_job = now;
  pool.visit.wanted = std::move(other_algorithm);
  pool.visit.objection = std::move(objection);
  if (in_use_ == number) break_ends_.reset();
}

void PoolPolicy::sent_share(std::size_t number, const Finding& finding, Time now) {
  Pool& pool = pools_[number];
  ++pool.visit.awaited_shares;
  pool.visit.oldest_unechoed_share = pool.visit.oldest_unechoed_share.value_or(now);
  if (finding.gamble == Gamble::replaced_job) pool.takes_replaced.note_trial();
  if (finding.gamble == Gamble::scaled_difficulty) pool.takes_scaled.note_trial();
}

void PoolPolicy::settled(std::size_t number, const Finding& finding, Time now) {
  Pool& pool = pools_[number];
  --pool.visit.awaited_shares;
  const bool is_stale = finding.outcome == Outcome::stale;
  pool.visit.owes_job |= is_stale;
  int evidence = finding.outcome == Outcome::accepted ? 1 : 0;
  if (finding.outcome == Outcome::rejected) evidence = -1;
  if (finding.gamble == Gamble::scaled_difficulty) pool.takes_scaled.note_answer(evidence);
  if (finding.gamble == Gamble::replaced_job) {
    const bool tip_stands = pool.tip_since <= finding.sent;
    pool.takes_replaced.note_answer(is_stale && tip_stands ? -1 : evidence);
  }
  if (finding.gamble == Gamble::none || finding.outcome == Outcome::accepted)
    judge_share(pool, finding, now);
}

void PoolPolicy::went_stale(Finding finding, Time now) {
  finding.sent = now;
  // Just after a switch, it was found for the pool before.
  if (in_use_ && !break_ends_ && now - in_use_since_ > times(kBreak, timeout_))
    judge_share(pools_[*in_use_], finding, now);
}

// One share at a time is judged, however fast the rig. So one new tip or one reset costs a pool one
// loss at most, and the others are a fair sample.
void PoolPolicy::judge_share(Pool& pool, const Finding& finding, Time now) {
  const Outcome outcome = finding.outcome.value_or(Outcome::unanswered);
  remember(pool.recent, outcome, kRecentShares);
  if (finding.sent < pool.next_judged) return;
  pool.next_judged = now + times(kMoment, timeout_);
  int weight = Suspicion::kSuccess;
  if (outcome != Outcome::accepted) {
    weight = outcome == Outcome::stale ? Suspicion::kLoss : Suspicion::kGraveLoss;
    remember(pool.losses, finding, kNamedLosses);
  }
  if (!pool.of_shares.note(weight, now, timeout_)) return;
  pool.visit.is_spoilt = true;
  if (pool.takes_scaled.is_known()) pool.takes_scaled = {};
}

void PoolPolicy::note_graphs(std::uint64_t finished, std::uint64_t abandoned, Time now) {
  graphs_.finished += finished;
  graphs_.abandoned += abandoned;
  if (abandoned > 0 && !graphs_.due) graphs_.due = now + kForAllReports;
}

void PoolPolicy::judge_graphs(Time now) {
  if (!in_use_ || !graphs_.due || now < *graphs_.due) return;
  const GraphCounts graphs = std::exchange(graphs_, {});
  pools_[*in_use_].of_graphs.note(
      graphs.finished < graphs.abandoned ? Suspicion::kLoss : Suspicion::kSuccess, now, timeout_);
}

Duration PoolPolicy::lost(std::size_t number, const Parting& parting, Time now) {
  Pool& pool = pools_[number];
  const bool has_served = pool.visit.stage >= Stage::resting;
  if (has_served) pool.last_served = now;
  // A pool that hangs up right after each job must not be dialled in a tight loop.
  if (has_lasted(pool, now)) {
    pool.after_loss.reset();
    pool.after_refusal.reset();
  } else if (has_served && !pool.visit.is_spoilt) {
    ++pool.outages;
    pool.steady_since.reset();
  }
  const bool is_refused = parting.cause == Parting::Cause::refused_login;
  pool.is_failing = is_refused || !has_served || pool.after_loss.failures() > 0;
  const Duration wait = pool.after_loss.next();
  pool.next_try = now + (is_refused ? std::max(timeout_ / 2, pool.after_refusal.next()) : wait);
  pool.visit = {};
  pool.last_error = parting.reason;
  if (in_use_ == number) {
    const bool job_may_hold = parting.cause == Parting::Cause::connection;
    break_ends_ = job_may_hold ? break_ends_.value_or(now + times(kBreak, timeout_)) : now;
  }
  return pool.next_try - now;
}

std::optional<std::string> PoolPolicy::reason_to_hang_up(const Pool& pool, Time now) const {
  const Visit& visit = pool.visit;
  if (visit.is_spoilt) return "its shares keep being lost";
  if (now - visit.oldest_unechoed_share.value_or(now) > kSilenceAfterShare * timeout_)
    return "it has been silent since a share was sent";
  const Duration without_job = now - visit.last_new_job;
  if (visit.stage == Stage::open) {
    if (without_job <= timeout_) return std::nullopt;
    return formatted("it gave no job within {:g} s", in_seconds(timeout_));
  }
  const Duration silence = now - visit.last_heard;
  if (silence > (visit.answers_keepalives ? kSilence : kSilenceWithoutKeepalives) * timeout_)
    return formatted("it has been silent for {:.0f} s", in_seconds(silence));
  if (without_job > kLongestWithoutJob * block_time_of(pool.last_job))
    return formatted("it has sent no new job for {:.0f} s", in_seconds(without_job));
  return std::nullopt;
}

std::optional<PoolPolicy::Order::Kind> PoolPolicy::take_question(Pool& pool, Time now) const {
  Visit& visit = pool.visit;
  const bool must_be_polled = visit.stage == Stage::open || !pool.pushes_tips;
  const Duration patience = must_be_polled ? times(kMoment, timeout_)
                                           : times(kAskForJobEvery, block_time_of(pool.last_job));
  if (std::exchange(visit.owes_job, false) ||
      now - std::max(visit.last_asked_for_job, visit.last_new_job) > patience) {
    visit.last_asked_for_job = now;
    return Order::Kind::ask_for_job;
  }
  if (visit.stage == Stage::open || now - visit.last_asked <= times(kKeepaliveEvery, timeout_))
    return std::nullopt;
  visit.last_asked = now;
  return Order::Kind::keep_alive;
}

void PoolPolicy::add_dials(std::vector<Order>& orders, Time now) {
  const std::size_t wanted = first_live(Grade::sound, now).value_or(pools_.size());
  for (std::size_t number = 0; number < wanted; ++number) {
    Pool& pool = pools_[number];
    if (pool.visit.stage == Stage::waiting && now >= pool.next_try) {
      pool.visit = {.stage = Stage::dialled, .since = now};
      orders.push_back({Order::Kind::dial, number});
    }
    const bool is_on_its_way =
        pool.visit.stage == Stage::dialled || pool.visit.stage == Stage::open;
    if (is_on_its_way && !pool.is_failing && grade_of(pool, now) == Grade::sound &&
        now - pool.visit.since < times(kHeadStart, timeout_))
      return;
  }
}

std::vector<PoolPolicy::Order> PoolPolicy::take_orders(Time now) {
  judge_graphs(now);
  std::vector<Order> orders;
  for (std::size_t number = 0; number < pools_.size(); ++number) {
    Pool& pool = pools_[number];
    if (pool.visit.stage == Stage::waiting) continue;
    if (pool.visit.stage >= Stage::resting &&
        now - pool.steady_since.value_or(now) > 2 * kLongestProbation * timeout_)
      pool.outages = 0;
    if (in_use_ != number && is_outranked(number, now) && pool.visit.awaited_shares == 0) {
      pool.visit = {};
      pool.is_failing = false;
      pool.steady_since.reset();
      pool.after_loss.reset();
      orders.push_back({Order::Kind::retire, number});
    } else if (pool.visit.stage == Stage::dialled) {
      continue;  // connecting has deadlines of its own
    } else if (const auto reason = reason_to_hang_up(pool, now)) {
      orders.push_back({Order::Kind::hang_up, number, *reason});
    } else if (const auto question = take_question(pool, now)) {
      orders.push_back({*question, number});
    }
  }
  add_dials(orders, now);
  return orders;
}

std::optional<std::size_t> PoolPolicy::choose(Time now) {
  auto best = first_live(Grade::sound, now);
  const Grade of_current = in_use_ ? grade_of(pools_[*in_use_], now) : Grade::worthless;
  // The cards mine on during a break, so a backup that is ready gains next to nothing.
  if (now < break_ends_ && (!best || (of_current == Grade::sound && best > in_use_)))
    return in_use_;
  break_ends_.reset();
  if (!best && in_use_ && of_current == Grade::troublesome &&
      pools_[*in_use_].visit.stage == Stage::live)
    best = in_use_;
  if (!best) best = first_live(Grade::troublesome, now);
  if (!best) best = first_live(Grade::worthless, now);
  if (best != in_use_) {
    in_use_ = best;
    in_use_since_ = now;
    graphs_ = {};
  }
  return in_use_;
}

bool PoolPolicy::dares(Gamble gamble) const {
  if (!in_use_) return false;
  const Pool& pool = pools_[*in_use_];
  if (gamble == Gamble::scaled_difficulty) return pool.takes_scaled.may_be_tried();
  // Some pools ban a miner whose first share they refuse.
  const bool is_known_there = std::ranges::count(pool.recent, Outcome::accepted) > 0;
  return gamble != Gamble::replaced_job || (is_known_there && pool.takes_replaced.may_be_tried());
}

bool PoolPolicy::refuses_replaced_jobs() const {
  return in_use_ && pools_[*in_use_].takes_replaced.is_refuted();
}

bool PoolPolicy::scales_difficulty() const {
  return in_use_ && pools_[*in_use_].takes_scaled.is_known();
}

bool PoolPolicy::has_lasted(const Pool& pool, Time now) const {
  return pool.visit.stage >= Stage::resting &&
         now - pool.visit.since >= times(kLongestRetry, timeout_);
}

// From its second outage on, a pool must stay for a while, and twice as long after each further
// one.
bool PoolPolicy::is_unsteady(const Pool& pool, Time now) const {
  if (pool.outages < 2) return false;
  const double probation =
      std::min<double>(kLongestProbation, kLongestRetry * (1U << std::min(pool.outages - 2, 8U)));
  return now - pool.steady_since.value_or(now) < times(probation, timeout_);
}

std::string PoolPolicy::fault_in_jobs(const Pool& pool, Time now) {
  if (!pool.visit.objection.empty()) return pool.visit.objection;
  if (const Duration rest = now - pool.resting_since.value_or(now); rest > kLongestRest) {
    return formatted(
        "it has had no Cuckatoo job for {:.1f} hours. Check that the port is for Cuckatoo",
        in_seconds(rest) / 3600);
  }
  const Duration on_tip = now - pool.tip_since;
  if (pool.visit.stage != Stage::live || on_tip <= kLongestTip * block_time_of(pool.last_job))
    return {};
  return formatted(
      "its chain has stood still for {:.0f} minutes, so its node may be stuck or cut off",
      in_seconds(on_tip) / 60);
}

std::string PoolPolicy::complaint_of(const Pool& pool, Time now) const {
  if (auto fault = fault_in_jobs(pool, now); !fault.empty()) return fault;
  if (pool.of_shares.is_raised()) return cause_of(pool.losses);
  if (pool.of_graphs.is_raised()) return "its tips change so often that they cut most graphs short";
  if (pool.for_slowness.left(now) > Duration{}) return "its replies take longer than --max-latency";
  return is_unsteady(pool, now) ? "it keeps hanging up" : "";
}

PoolPolicy::Grade PoolPolicy::grade_of(const Pool& pool, Time now) const {
  if (std::max(pool.of_shares.left_on_bench(now), pool.of_graphs.left_on_bench(now)) > Duration{} ||
      !fault_in_jobs(pool, now).empty())
    return Grade::worthless;
  const bool is_slow = pool.for_slowness.left(now) > Duration{};
  return is_slow || is_unsteady(pool, now) ? Grade::troublesome : Grade::sound;
}

std::optional<std::size_t> PoolPolicy::first_live(Grade worst, Time now) const {
  for (std::size_t number = 0; number < pools_.size(); ++number) {
    if (pools_[number].visit.stage == Stage::live && grade_of(pools_[number], now) <= worst)
      return number;
  }
  return std::nullopt;
}

bool PoolPolicy::is_outranked(std::size_t pool, Time now) const {
  return pool > first_live(Grade::sound, now).value_or(pool);
}

std::string PoolPolicy::doubt_of(std::size_t pool, Time now) const {
  return grade_of(pools_[pool], now) == Grade::sound ? "" : complaint_of(pools_[pool], now);
}

Duration PoolPolicy::left_on_bench(std::size_t number, Time now) const {
  const Pool& pool = pools_[number];
  return std::max({pool.of_shares.left_on_bench(now), pool.of_graphs.left_on_bench(now),
                   pool.for_slowness.left(now)});
}

PoolStatus PoolPolicy::status_of(std::size_t number, Time now) const {
  const Pool& pool = pools_[number];
  const Stage stage = pool.visit.stage;
  const bool is_needed = !is_outranked(number, now);
  PoolStatus status{.complaint = is_needed ? complaint_of(pool, now) : ""};
  if (in_use_ == number) {
    status.state = PoolState::in_use;
  } else if (stage == Stage::live) {
    status.state = grade_of(pool, now) == Grade::sound ? PoolState::standby : PoolState::not_paying;
  } else if (stage == Stage::resting) {
    status.state = PoolState::resting;
    status.wanted_algorithm = pool.visit.wanted;
  } else if (!pool.last_error.empty() && is_needed) {
    status = {.state = PoolState::down, .complaint = pool.last_error};
  } else if (stage != Stage::waiting) {
    status.state = PoolState::connecting;
  }
  if (pool.visit.latency) status.latency_seconds = in_seconds(*pool.visit.latency);
  status.recent_shares = {pool.recent.begin(), pool.recent.end()};
  if (pool.last_job) status.coin = pool.last_job->coin;
  const auto rejections =
      std::ranges::find_if(pool.recent,
                           [](Outcome outcome) { return outcome != Outcome::rejected; }) -
      pool.recent.begin();
  if (in_use_ == number && status.complaint.empty() && rejections > 1)
    status.complaint = formatted("it has rejected the last {} shares", rejections);
  return status;
}

}  // namespace corella
