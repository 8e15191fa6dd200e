#include "master/shares/account.hpp"

namespace corella {

void Account::settle(Outcome outcome, double cycles_a_share) {
  ledger_.settle(outcome);
  if (outcome != Outcome::accepted) return;
  difficulties_ += cycles_a_share;
  squared_difficulties_ += cycles_a_share * cycles_a_share;
}

Yield Account::yield_of(const Effort& effort) const {
  Yield yield{ledger_};
  if (effort.seconds <= 0) return yield;
  yield.mean_graphs_per_second = static_cast<double>(effort.graphs) / effort.seconds;
  constexpr std::uint64_t kTellingCycles = 10;
  if (effort.graphs > 0) {
    yield.fidelity_is_telling = effort.graphs >= kTellingCycles * effort.proof_size;
    yield.fidelity = fidelity_of(ledger_.solutions() - ledger_.count(Outcome::invalid),
                                 effort.graphs, effort.proof_size);
  }
  if (effort.cycles_a_share > 0) {
    // A share of difficulty d takes d × proof size graphs on average. Shares of mixed difficulties
    // are as uncertain as fewer ones of this typical difficulty.
    const double typical =
        difficulties_ > 0 ? squared_difficulties_ / difficulties_ : effort.cycles_a_share;
    yield.credited_graphs_per_second =
        poisson_estimate(difficulties_ / typical, typical * effort.proof_size / effort.seconds);
  }
  return yield;
}

}  // namespace corella
