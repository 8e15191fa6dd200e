#pragma once

#include "master/status.hpp"

namespace corella {

// Means for a day at the present speed, before a pool's fee. Money is in the prices' currency.
struct Earnings {
  std::optional<double> coins;
  std::optional<double> income;
  std::optional<double> cost;  // of the cards' electricity
  std::optional<double> profit;
  std::string waits_for;  // what the first of these that is missing lacks
};

[[nodiscard]] Earnings earnings_of(const MiningStatus& status);
[[nodiscard]] Earnings earnings_of(const MiningStatus& status, const WorkerStatus& worker);

}  // namespace corella
