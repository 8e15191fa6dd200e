#include "testpool/chain.hpp"

#include <algorithm>
#include <ctime>

#include "pow/coin.hpp"
#include "pow/difficulty.hpp"
#include "pow/keys.hpp"
#include "pow/verify.hpp"

namespace corella::testpool {
namespace {

constexpr Duration kTemplateTime = std::chrono::seconds{15};
constexpr unsigned kLargestEdgeBits = 63;
constexpr std::size_t kMostRemembered = 1'000'000;

}  // namespace

std::uint16_t header_version_for(unsigned edge_bits) {
  return edge_bits == edge_bits_of(Coin::mwc) ? kMwcVersion : kGrinVersion;
}

stratum::Answer Judgement::answer() const {
  if (error) return *error;
  return block && hash ? std::string{stratum::kBlockFound} + to_hex(*hash) : "ok";
}

Chain::Chain(Rules rules, Time now)
    : rules_{std::move(rules)},
      header_{.version = rules_.header_version,
              .height = 1,
              .timestamp = static_cast<std::uint64_t>(std::time(nullptr)),
              .total_difficulty = rules_.network_difficulty},
      next_tip_{now + rules_.block_time} {
  add_template(now);
}

void Chain::add_template(Time now) {
  next_template_ = now + kTemplateTime;
  if (rules_.pre_pow && !jobs_.empty()) return;
  ++header_.timestamp;
  const Bytes pre_pow = rules_.pre_pow.value_or(make_pre_pow(header_));
  jobs_.push_back({read_pre_pow(pre_pow).height, std::to_string(jobs_.size()),
                   rules_.share_difficulty, pre_pow});
}

bool Chain::advance(Time now) {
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

Judgement Chain::judge(const stratum::Share& share) {
  const auto job = std::ranges::find(jobs_, share.job_id, &stratum::Job::id);
  if (job == jobs_.end() || share.height != job->height) return {.error = stratum::kTooLate};
  if (share.edge_bits < rules_.min_edge_bits || share.edge_bits > kLargestEdgeBits) {
    return {.error = stratum::kInvalidSolution};
  }

  const Hash hash = proof_hash(Coin::grin, share.proof, share.edge_bits);
  Judgement judgement{.hash = hash, .difficulty = difficulty_of(hash)};
  if (judgement.difficulty < rules_.share_difficulty) {
    judgement.error = stratum::kLowDifficulty;
  } else if (verify(grin_keys(job->pre_pow, share.nonce), {share.edge_bits, rules_.proof_size},
                    share.proof) != Verdict::ok) {
    judgement.error = stratum::kInvalidSolution;
  } else {
    judgement.block =
        difficulty_of(hash, block_scale(read_pre_pow(job->pre_pow), share.edge_bits)) >=
        rules_.network_difficulty;
    if (seen_.size() == kMostRemembered) seen_.clear();
    judgement.duplicate = !seen_.emplace(share.nonce, hash).second;
    if (judgement.block) next_tip_ = Time::min();
  }
  return judgement;
}

}  // namespace corella::testpool
