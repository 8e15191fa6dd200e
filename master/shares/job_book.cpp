#include "master/shares/job_book.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pow/keys.hpp"
#include "pow/verify.hpp"

namespace corella {
namespace {

constexpr std::size_t kMostEntries = 256;  // MWC's node honours the last 100
constexpr std::size_t kMostRecentProofs = 256;
constexpr const char* kRetired = "its tip, its job or its pool is gone";

bool reaches(const stratum::Job& job, const Hash& hash, std::uint64_t scale) {
  const std::uint64_t fine = job.difficulty == std::floor(job.difficulty) ? 1 : 1024;
  return static_cast<double>(chain_of(job.coin).difficulty_of(hash, fine * scale)) >=
         static_cast<double>(fine) * job.difficulty;
}

double cycles_for(double difficulty, std::uint64_t scale) {
  return std::max(1.0, difficulty / static_cast<double>(scale));
}

}  // namespace

bool JobBook::Entry::has_work_of(const stratum::Job& other) const {
  return standing != Standing::retired && job.pre_pow == other.pre_pow &&
         job.nonce_prefix == other.nonce_prefix && job.height == other.height;
}

JobBook::News JobBook::add(const stratum::Job& job) {
  const bool is_open = !entries_.empty() && entries_.back().standing != Standing::retired;
  News news = News::new_tip;
  if (is_open && entries_.back().has_work_of(job)) {
    news = News::repeat;
  } else if (is_open && job.has_tip_of(entries_.back().job) && !job.voids_earlier) {
    news = entries_.back().job.id == job.id ? News::replacement : News::same_tip;
  } else {
    retire_all();
  }
  stratum::Job terms = job;
  if (!terms.network_difficulty) terms.network_difficulty = network_difficulty_of(job);
  for (Entry& entry : entries_) {
    if (entry.has_work_of(job)) {
      entry = {entry.id, terms};  // its id or its difficulty may be new
    } else if (entry.job.id == job.id) {
      entry.standing = std::max(entry.standing, Standing::replaced);
    }
  }
  if (news == News::repeat) return news;
  entries_.push_back({++last_id_, terms});
  if (entries_.size() > kMostEntries) entries_.pop_front();
  return news;
}

void JobBook::retire_all() {
  for (Entry& entry : entries_) entry.standing = Standing::retired;
}

void JobBook::retire_all_but(const stratum::Job& job) {
  // Only the latest can hold, as that is the one that workers are given.
  const bool holds = !entries_.empty() && entries_.back().has_work_of(job);
  retire_all();
  if (holds) entries_.back().standing = Standing::current;
}

void JobBook::change_puzzle(const Puzzle& puzzle) {
  puzzle_ = puzzle;
  entries_.clear();
}

// Grin's jobs do not carry it, but it is the step in total difficulty from one height to the next.
std::optional<std::uint64_t> JobBook::network_difficulty_of(const stratum::Job& job) const {
  if (entries_.empty() || entries_.back().job.coin != job.coin) return std::nullopt;
  const stratum::Job& last = entries_.back().job;
  const HeaderFields before = last.header();
  const HeaderFields header = job.header();
  if (before.height == header.height) return last.network_difficulty;
  if (before.height + 1 != header.height || before.total_difficulty >= header.total_difficulty)
    return std::nullopt;
  return header.total_difficulty - before.total_difficulty;
}

std::optional<protocol::Job> JobBook::assign(bool new_tip) {
  if (entries_.empty() || entries_.back().standing == Standing::retired) return std::nullopt;
  const stratum::Job& job = entries_.back().job;
  // One counter serves all jobs, so no pool can make a nonce come round again by repeating itself.
  // A range has half of the bits that the prefix leaves, so that there are as many ranges.
  const auto free_bits = static_cast<unsigned>(64 - (8 * job.nonce_prefix.size()));
  const std::uint64_t last = UINT64_MAX >> (64 - free_bits);
  std::uint64_t first = next_nonce_ & last;
  std::uint64_t count = std::uint64_t{1} << free_bits / 2;
  if (free_bits < 64) count = std::min(count, last - first + 1);
  next_nonce_ += count;
  for (unsigned shift = 64; const std::uint64_t byte : job.nonce_prefix)
    first |= byte << (shift -= 8);
  return protocol::Job{entries_.back().id, job.pre_pow, first, count, new_tip};
}

Finding JobBook::assess(const protocol::Solution& solution) {
  Finding finding{
      .share = {.edge_bits = puzzle_.edge_bits, .nonce = solution.nonce, .proof = solution.proof}};
  const auto ends = [&](Outcome outcome, std::string_view reason) {
    finding.outcome = outcome;
    finding.reason = reason;
    return finding;
  };
  const auto entry = std::ranges::find(entries_, solution.job, &Entry::id);
  if (entry == entries_.end()) {
    const bool forgotten = solution.job > 0 && solution.job <= last_id_;
    return forgotten ? ends(Outcome::stale, "its job is long gone")
                     : ends(Outcome::invalid, "no such job");
  }
  const stratum::Job& job = entry->job;
  finding.share.height = job.height;
  finding.pre_pow = job.pre_pow;
  const Keys keys = job_keys(puzzle_.family, job.pre_pow, solution.nonce);
  const Verdict verdict = verify(keys, puzzle_, solution.proof);
  if (verdict != Verdict::ok) return ends(Outcome::invalid, explanation_of(verdict));

  const Chain& chain = chain_of(job.coin);
  const Hash hash = finding.share.hash = chain.proof_hash(solution.proof, puzzle_.edge_bits);
  finding.difficulty = chain.difficulty_of(hash, share_scale_on(job));
  if (std::ranges::count(recent_proofs_, std::pair{keys, hash}) > 0)
    return ends(Outcome::invalid, "sent twice");
  if (std::ranges::count(recent_proofs_, keys, &std::pair<Keys, Hash>::first) > 0)
    finding.gamble = Gamble::second_cycle;
  recent_proofs_.emplace_back(keys, hash);
  if (recent_proofs_.size() > kMostRecentProofs) recent_proofs_.pop_front();
  return weighed(finding, *entry);
}

Finding JobBook::assess_again(Finding finding) const {
  const auto entry = std::ranges::find(entries_, finding.job, &Entry::id);
  if (entry != entries_.end()) return weighed(std::move(finding), *entry);
  finding.outcome = Outcome::stale;
  finding.reason = kRetired;
  return finding;
}

std::uint64_t JobBook::weight_on(const stratum::Job& job) const {
  return chain_of(job.coin).weight_of(job.header(), puzzle_.edge_bits);
}

std::uint64_t JobBook::share_scale_on(const stratum::Job& job) const {
  return is_scaled_ ? std::max<std::uint64_t>(1, weight_on(job))
                    : chain_of(job.coin).share_scale(job.header(), puzzle_.edge_bits);
}

Finding JobBook::weighed(Finding finding, const Entry& entry) const {
  const stratum::Job& job = entry.job;
  const Chain& chain = chain_of(job.coin);
  const Hash& hash = finding.share.hash;
  finding.job = entry.id;
  finding.share.job_id = job.id;
  finding.cycles_a_share = cycles_for(job.difficulty, share_scale_on(job));
  const bool can_be_block = !chain.has_no_use_for(puzzle_);
  finding.block = can_be_block && chain.difficulty_of(hash, weight_on(job)) >=
                                      job.network_difficulty.value_or(UINT64_MAX);
  finding.may_be_block = can_be_block && !job.network_difficulty && job.coin != Coin::tari;
  // What is too easy was never a share, however late it comes.
  if (!finding.block && !reaches(job, hash, share_scale_on(job))) {
    finding.outcome = Outcome::below_target;
    const bool may_be_scaled =
        entry.standing == Standing::current && reaches(job, hash, weight_on(job));
    finding.gamble = may_be_scaled ? Gamble::scaled_difficulty : Gamble::none;
  } else if (entry.standing != Standing::current) {
    const bool is_replaced = entry.standing == Standing::replaced;
    finding.outcome = Outcome::stale;
    finding.reason = is_replaced ? "a later job has taken its job's id" : kRetired;
    finding.gamble = is_replaced ? Gamble::replaced_job : Gamble::none;
  }
  return finding;
}

Network JobBook::network() const {
  if (entries_.empty()) return {};
  const stratum::Job& job = entries_.back().job;
  Network network{job.coin, job.network_difficulty};
  if (network.difficulty && weight_on(job) > 0)
    network.cycles_a_block = cycles_for(static_cast<double>(*network.difficulty), weight_on(job));
  return network;
}

double JobBook::cycles_a_share() const {
  if (entries_.empty()) return 0;
  return cycles_for(entries_.back().job.difficulty, share_scale_on(entries_.back().job));
}

}  // namespace corella
