#include "master/shares/accounts.hpp"

#include <algorithm>

#include "support/clock.hpp"

namespace corella {

Finding Accounts::open(std::size_t worker, const protocol::Solution& solution, JobBook& book) {
  rig_.open();
  workers_.at(worker).open();
  Finding finding = book.assess(solution);
  finding.worker = worker;
  return finding;
}

void Accounts::settle(const Finding& finding) {
  const Outcome outcome = finding.outcome.value_or(Outcome::unanswered);
  rig_.settle(outcome, finding.cycles_a_share);
  workers_.at(finding.worker).settle(outcome, finding.cycles_a_share);
  if (outcome != Outcome::accepted) return;
  if (finding.block) ++blocks_;
  best_difficulty_ = std::max(best_difficulty_.value_or(0), finding.difficulty);
  last_share_time_ = Clock::now();
}

}  // namespace corella
