#pragma once

#include <functional>

#include "cli/common/options.hpp"
#include "solver/pipeline.hpp"

namespace corella::cli {

// A run over a range of nonces: what solve and fidelity have in common.
struct GraphRun {
  struct Totals {
    std::uint64_t graphs = 0;
    std::uint64_t solutions = 0;
    std::uint64_t dropped_edges = 0;
    std::uint64_t incomplete_searches = 0;
    ShortCycles short_cycles;
    double seconds = 0;

    [[nodiscard]] std::string text() const;
  };

  void declare(SettingTable& table);
  // Hands each result to `report`, if there is one, in nonce order.
  Totals run(const std::function<void(const GraphResult&)>& report = {}) const;

  std::uint64_t range = 1;
  bool json = false;
  GraphOptions graph;
  DeviceOptions device;
};

}  // namespace corella::cli
