#pragma once

#include <cstdint>
#include <optional>

#include "master/shares/ledger.hpp"
#include "pow/fidelity.hpp"

namespace corella {

// What some work has come to.
struct Yield {
  Ledger ledger;
  double mean_graphs_per_second = 0;  // since the start
  std::optional<Estimate> fidelity;   // once there is a graph
  bool fidelity_is_telling = false;   // it rests on enough graphs to show to people
  // The speed that the accepted shares imply, over the same time. Once there is a job.
  std::optional<Estimate> credited_graphs_per_second;
};

struct Effort {
  std::uint64_t graphs = 0;
  double seconds = 0;
  unsigned proof_size = 0;
  double cycles_a_share = 0;  // of the latest job; 0 before the first
};

// The solutions of one worker, or of all.
class Account {
 public:
  void open() { ledger_.open(); }
  void settle(Outcome outcome, double cycles_a_share);

  [[nodiscard]] Yield yield_of(const Effort& effort) const;

 private:
  Ledger ledger_;
  // Over the accepted shares, unscaled:
  double difficulties_ = 0;
  double squared_difficulties_ = 0;
};

}  // namespace corella
