#include "testpool/node.hpp"

#include <algorithm>
#include <ctime>

#include "pow/keys.hpp"
#include "pow/verify.hpp"

namespace corella::testpool {
namespace {

using stratum::ErrorCode;

constexpr Duration kTemplateTime = std::chrono::seconds{15};
constexpr unsigned kLargestEdgeBits = 63;
constexpr std::size_t kMostRemembered = 1'000'000;

HeaderFields first_header_of(const Rules& rules) {
  HeaderFields header{.version = rules.coin == Coin::mwc ? kMwcVersion : kGrinVersion,
                      .height = 1,
                      .timestamp = static_cast<std::uint64_t>(std::time(nullptr)),
                      .total_difficulty = rules.network_difficulty};
  if (rules.coin != Coin::epic) return header;
  header.version = kEpicVersion;
  header.secondary_scaling = 13;
  header.algorithms = 4;
  return header;
}

// The size at which the proof has the hash that the share states; 0 if there is none.
unsigned size_of_tari(const stratum::Share& share) {
  for (unsigned edge_bits = kMinEdgeBits; edge_bits <= max_edge_bits(Family::cuckaroo);
       ++edge_bits) {
    if (chain_of(Coin::tari).proof_hash(share.proof, edge_bits) == share.hash) return edge_bits;
  }
  return 0;
}

}  // namespace

stratum::Answer Judgement::answer() const {
  if (error) return *error;
  return stratum::Done{block ? hash : std::nullopt};
}

Node::Node(Rules rules, Time now)
    : rules_{std::move(rules)},
      header_{first_header_of(rules_)},
      next_tip_{now + rules_.block_time} {
  add_template(now);
}

void Node::add_template(Time now) {
  next_template_ = now + kTemplateTime;
  if (rules_.pre_pow && !jobs_.empty()) return;
  ++header_.timestamp;
  stratum::Job job{.height = header_.height,
                   .id = std::to_string(jobs_.size()),
                   .difficulty = static_cast<double>(rules_.share_difficulty),
                   .pre_pow = rules_.pre_pow.value_or(make_pre_pow(header_)),
                   .coin = rules_.coin,
                   .network_difficulty = rules_.network_difficulty};
  if (rules_.coin == Coin::tari) {
    const Hash hash = blake2b(job.pre_pow);
    job.pre_pow = rules_.pre_pow.value_or(Bytes(hash.begin(), hash.end()));
    job.id = std::to_string(++templates_);  // its shares name no height
  } else {
    job.height = job.header().height;
  }
  jobs_.push_back(std::move(job));
}

bool Node::advance(Time now) {
  if (now >= next_tip_ && !rules_.pre_pow) {
    ++header_.height;
    header_.previous_block = blake2b(newest_job().pre_pow);
    header_.total_difficulty += rules_.network_difficulty;
    jobs_.clear();
    seen_.clear();
    next_tip_ = now + rules_.block_time;
  } else if (now < next_template_) {
    return false;
  }
  add_template(now);
  return true;
}

Judgement Node::judge(stratum::Share& share) {
  const Chain& chain = chain_of(rules_.coin);
  const bool is_tari = chain.coin == Coin::tari;
  const auto job = std::ranges::find(jobs_, share.job_id, &stratum::Job::id);
  if (is_tari) share.edge_bits = size_of_tari(share);
  if (is_tari && job != jobs_.end()) share.height = job->height;
  if (job == jobs_.end() || share.height != job->height) return {.error = ErrorCode::too_late};
  if (share.edge_bits < rules_.min_edge_bits || share.edge_bits > kLargestEdgeBits)
    return {.error = ErrorCode::invalid_solution};

  const Puzzle puzzle{share.edge_bits, rules_.proof_size, chain.puzzle.family};
  const HeaderFields header = job->header();
  const Hash hash = chain.proof_hash(share.proof, share.edge_bits);
  Judgement judgement{
      .hash = hash,
      .difficulty = chain.difficulty_of(hash, chain.share_scale(header, share.edge_bits))};
  if (judgement.difficulty < rules_.share_difficulty) {
    judgement.error = ErrorCode::low_difficulty;
  } else if (verify(job_keys(puzzle.family, job->pre_pow, share.nonce), puzzle, share.proof) !=
             Verdict::ok) {
    judgement.error = ErrorCode::invalid_solution;
  } else {
    judgement.block = chain.difficulty_of(hash, chain.weight_of(header, share.edge_bits)) >=
                      rules_.network_difficulty;
    if (seen_.size() == kMostRemembered) seen_.clear();
    judgement.duplicate = !seen_.emplace(share.nonce, hash).second;
    if (judgement.duplicate && is_tari) judgement.error = ErrorCode::duplicate;
    if (judgement.block) next_tip_ = Time::min();
  }
  return judgement;
}

}  // namespace corella::testpool
