#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "comms/worker_protocol.hpp"
#include "master/shares/finding.hpp"

namespace corella {

// What is known of the chain that a job is for.
struct Network {
  Coin coin = Coin::unknown;
  std::optional<std::uint64_t> difficulty;
  double cycles_a_block = 0;  // on average; 0 if that is not known, or no cycle can be a block
};

// The jobs of the pool in use, the nonces handed out for them, and what a solution is worth.
// Work is identified by its pre_pow and its nonce prefix, never by the pool's job id.
class JobBook {
 public:
  // A replacement is on the same tip, and has taken the id of the job before it.
  enum class News : std::uint8_t { repeat, same_tip, replacement, new_tip };

  JobBook(const Puzzle& puzzle, std::uint64_t start_nonce)
      : puzzle_{puzzle}, next_nonce_{start_nonce} {}

  News add(const stratum::Job& job);
  // The connection is gone, and its jobs with it.
  void retire_all();
  // The connection is new, and of the old jobs only the one that the pool has sent again holds.
  void retire_all_but(const stratum::Job& job);
  // Forgets every job.
  void change_puzzle(const Puzzle& puzzle);
  // Whether the pool's difficulties include the graph's weight.
  void read_as_scaled(bool is_scaled) { is_scaled_ = is_scaled; }

  // The newest job, with nonces that no one has had. Nothing if there is no job.
  [[nodiscard]] std::optional<protocol::Job> assign(bool new_tip);
  // A finding with a gamble has the outcome that it ends in unless it is sent.
  [[nodiscard]] Finding assess(const protocol::Solution& solution);
  // For a finding that had to wait, since its job may have gone or changed its terms.
  [[nodiscard]] Finding assess_again(Finding finding) const;

  // Of the latest job; 0 before the first.
  [[nodiscard]] double cycles_a_share() const;
  [[nodiscard]] Network network() const;

 private:
  enum class Standing : std::uint8_t { current, replaced, retired };

  struct Entry {
    std::uint64_t id = 0;
    stratum::Job job;  // with the network's difficulty, where that can be worked out
    Standing standing = Standing::current;

    [[nodiscard]] bool has_work_of(const stratum::Job& other) const;
  };

  [[nodiscard]] std::optional<std::uint64_t> network_difficulty_of(const stratum::Job& job) const;
  [[nodiscard]] std::uint64_t weight_on(const stratum::Job& job) const;
  [[nodiscard]] std::uint64_t share_scale_on(const stratum::Job& job) const;
  [[nodiscard]] Finding weighed(Finding finding, const Entry& entry) const;

  Puzzle puzzle_;
  std::uint64_t next_nonce_;
  std::uint64_t last_id_ = 0;
  bool is_scaled_ = false;
  // Retired ones stay a while, so that late solutions are still checked.
  std::deque<Entry> entries_;
  std::deque<std::pair<Keys, Hash>> recent_proofs_;
};

}  // namespace corella
