#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "master/status.hpp"

namespace corella::api {

// The last hour, for the dashboard's charts.
class History {
 public:
  static constexpr double kIntervalSeconds = 5;
  static constexpr std::size_t kSamples = 720;

  // Returns whether it was time for a sample.
  bool note(const MiningStatus& status);
  [[nodiscard]] std::string json() const;

 private:
  struct Sample {
    double seconds = 0;
    Ledger ledger;
    // Of each worker:
    std::vector<double> graphs_per_second;
    std::vector<std::optional<double>> celsius;
  };

  std::deque<Sample> samples_;
};

}  // namespace corella::api
