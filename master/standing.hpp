#pragma once

#include <deque>
#include <optional>
#include <string>

#include "master/job_book.hpp"
#include "support/clock.hpp"

namespace corella {

// Whether a pool is paying, by its latest shares and jobs over all its connections.
class Standing {
 public:
  static constexpr std::ptrdiff_t kLostInARow = 5;
  static constexpr std::ptrdiff_t kJudgedShares = 20;

  explicit Standing(Duration timeout) : timeout_{timeout} {}

  // `edge_bits` is the size that would be mined for it, where the user has fixed that.
  void note_job(const stratum::Job& job, std::optional<unsigned> edge_bits, Time now);
  void note_other_algorithm(Time now);
  void note_no_job() { newest_job_.reset(); }
  // A share's outcome. Returns whether that puts it on the bench.
  bool note_share(const Finding& finding, Time now);

  // Why it seems not to pay, with advice.
  [[nodiscard]] std::optional<std::string> complaint(Time now) const;
  // Whether any other pool is to be preferred. Only shares can show that a pool takes them again,
  // so one that lost them leaves the bench after a wait, until it loses another.
  [[nodiscard]] bool is_doubtful(Time now) const;
  [[nodiscard]] Duration left_on_bench(Time now) const;

 private:
  struct Loss {
    Outcome outcome;
    std::string reason;
  };

  [[nodiscard]] std::ptrdiff_t in_a_row(bool accepted) const;
  [[nodiscard]] std::string cause_of_losses() const;
  [[nodiscard]] std::optional<std::string> complaint_of_shares() const;
  [[nodiscard]] std::optional<std::string> complaint_of_jobs(Time now) const;

  Duration timeout_;
  std::deque<bool> accepted_;  // of each share, newest first
  Time losses_began_;          // the latest run of them
  std::deque<Loss> losses_;    // the latest kLostInARow, newest first
  Duration bench_wait_{};
  Time benched_;
  bool is_benched_ = false;

  struct JobTraits {
    Coin coin = Coin::unknown;
    std::optional<unsigned> edge_bits;
  };
  std::optional<JobTraits> newest_job_;
  Bytes known_pre_pow_;
  Time last_new_job_;
  std::uint64_t known_height_ = 0;
  Time last_new_height_;
  std::optional<Time> resting_since_;  // the pool has had jobs only for other algorithms
};

}  // namespace corella
