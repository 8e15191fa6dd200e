#pragma once

#include <vector>

#include "master/shares/account.hpp"
#include "master/shares/job_book.hpp"

namespace corella {

// The accounts of the rig and of each worker, kept in step.
class Accounts {
 public:
  explicit Accounts(std::size_t workers) : workers_(workers) {}

  // The finding must be settled once: now if it has an outcome, else when the pool has had its say.
  [[nodiscard]] Finding open(std::size_t worker, const protocol::Solution& solution, JobBook& book);
  void settle(const Finding& finding);

  [[nodiscard]] const Account& of_rig() const { return rig_; }
  [[nodiscard]] const Account& of_worker(std::size_t worker) const { return workers_.at(worker); }
  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
  // These two of the accepted shares.
  [[nodiscard]] std::optional<std::uint64_t> best_difficulty() const { return best_difficulty_; }
  [[nodiscard]] std::optional<Time> last_share_time() const { return last_share_time_; }

 private:
  Account rig_;
  std::vector<Account> workers_;
  std::uint64_t blocks_ = 0;
  std::optional<std::uint64_t> best_difficulty_;
  std::optional<Time> last_share_time_;
};

}  // namespace corella
