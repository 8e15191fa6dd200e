#include "master/standing.hpp"

#include <algorithm>
#include <utility>

#include "master/pool_session.hpp"
#include "support/format.hpp"

namespace corella {
namespace {

// In timeouts (15 s by default). One burst of lost shares, as at a change of tip or a reset,
// is never enough to bench a pool.
constexpr double kBurst = 0.2;
constexpr int kFirstBenchWait = 20;
constexpr int kLongestBenchWait = 240;
constexpr int kLongestBlock = 80;  // a chain of one-minute blocks takes so long once in 900 years
constexpr int kLongestRest = 720;

constexpr std::ptrdiff_t kAcceptedToForget = 3;

std::string_view advice_on(Outcome loss) {
  if (loss == Outcome::rejected) return "Check --algo, the login, and the port's coin";
  return "Check the pool's status page, and this machine's network";
}

}  // namespace

void Standing::note_job(const stratum::Job& job, std::optional<unsigned> edge_bits, Time now) {
  newest_job_ = {coin_of(read_pre_pow(job.pre_pow)), edge_bits};
  resting_since_.reset();
  if (std::exchange(known_pre_pow_, job.pre_pow) != job.pre_pow) last_new_job_ = now;
  if (std::exchange(known_height_, job.height) != job.height) last_new_height_ = now;
}

void Standing::note_other_algorithm(Time now) {
  newest_job_.reset();
  if (!resting_since_) resting_since_ = now;
}

bool Standing::note_share(const Finding& finding, Time now) {
  const Outcome outcome = finding.outcome.value_or(Outcome::unanswered);
  const bool is_accepted = outcome == Outcome::accepted;
  if (in_a_row(false) == 0) losses_began_ = now;
  const bool is_in_burst =
      in_a_row(false) == kLostInARow - 1 && now - losses_began_ < kBurst * timeout_;
  if (!is_accepted && is_in_burst) return false;
  accepted_.push_front(is_accepted);
  if (std::ssize(accepted_) > kJudgedShares) accepted_.pop_back();
  if (is_accepted) {
    if (is_benched_ && in_a_row(true) >= kAcceptedToForget) accepted_.clear();
    is_benched_ = is_benched_ && complaint_of_shares();
    return false;
  }
  losses_.push_front({outcome, finding.reason});
  if (std::ssize(losses_) > kLostInARow) losses_.pop_back();
  if (left_on_bench(now) > Duration{} || !complaint_of_shares()) return false;
  const bool has_paid_since = now - benched_ > 2 * kLongestBenchWait * timeout_;
  bench_wait_ = std::clamp(has_paid_since ? Duration{} : 2 * bench_wait_,
                           kFirstBenchWait * timeout_, kLongestBenchWait * timeout_);
  benched_ = now;
  is_benched_ = true;
  return true;
}

// The commonest, so that one share lost to a new tip or a reset does not change the advice.
std::string Standing::cause_of_losses() const {
  const Loss& typical = *std::ranges::max_element(losses_, {}, [this](const Loss& loss) {
    return std::ranges::count(losses_, loss.outcome, &Loss::outcome);
  });
  return formatted("the lost ones were most often {}, as {}. {}", name_of(typical.outcome),
                   typical.reason, advice_on(typical.outcome));
}

std::optional<std::string> Standing::complaint_of_shares() const {
  if (in_a_row(false) >= kLostInARow) {
    return formatted("it has taken none of {} or more shares in a row; {}", kLostInARow,
                     cause_of_losses());
  }
  if (2 * std::ranges::count(accepted_, false) <= kJudgedShares) return std::nullopt;
  return formatted("its accepted shares account for less than half of the work done; {}",
                   cause_of_losses());
}

std::ptrdiff_t Standing::in_a_row(bool accepted) const {
  return std::ranges::find(accepted_, !accepted) - accepted_.begin();
}

std::optional<std::string> Standing::complaint_of_jobs(Time now) const {
  if (resting_since_ && now - *resting_since_ > kLongestRest * timeout_) {
    return formatted(
        "it has had no Cuckatoo job for {:.1f} hours. Check that the port is for Cuckatoo",
        in_seconds(now - *resting_since_) / 3600);
  }
  if (!newest_job_) return std::nullopt;
  const auto [coin, edge_bits] = *newest_job_;
  if (edge_bits && is_worthless(coin, *edge_bits)) {
    return formatted("its jobs are {}'s, where C{} can never make a block. Use --algo C{}",
                     name_of(coin), *edge_bits, edge_bits_of(coin));
  }
  if (now - last_new_job_ > PoolSession::kNoNewJob * timeout_)
    return "it keeps repeating one job, so its node may be stuck or cut off from the chain";
  if (now - last_new_height_ > kLongestBlock * timeout_) {
    return formatted("its chain stands still at height {}, so its node may be stuck or cut off",
                     known_height_);
  }
  return std::nullopt;
}

std::optional<std::string> Standing::complaint(Time now) const {
  const auto of_jobs = complaint_of_jobs(now);
  return of_jobs ? of_jobs : complaint_of_shares();
}

bool Standing::is_doubtful(Time now) const {
  return left_on_bench(now) > Duration{} || complaint_of_jobs(now);
}

Duration Standing::left_on_bench(Time now) const {
  return is_benched_ ? std::max(Duration{}, benched_ + bench_wait_ - now) : Duration{};
}

}  // namespace corella
