#pragma once

#include <cstdint>
#include <deque>

#include "support/clock.hpp"

namespace corella {

// How fast one worker is lately, and whether it finds the cycles that chance provides.
class Productivity {
 public:
  static constexpr Duration kSpeedWindow = std::chrono::minutes{1};

  explicit Productivity(unsigned proof_size) : proof_size_{proof_size} {}

  // With the graphs that it has finished, and those it has abandoned, since the last report.
  void note_report(std::uint64_t graphs, Time now, std::uint64_t abandoned = 0);
  void note_cycle();
  // It has stopped mining, so its speed starts afresh.
  void note_stop();

  [[nodiscard]] double graphs_per_second() const { return graphs_per_second_; }
  [[nodiscard]] std::uint64_t barren_graphs() const { return barren_graphs_; }
  // It has gone improbably long without a cycle.
  [[nodiscard]] bool is_in_drought() const { return drought_; }
  // Its latest graphs have had fewer than half of the cycles expected.
  [[nodiscard]] bool lacks_cycles() const;
  // Its jobs end before most of its graphs do.
  [[nodiscard]] bool abandons_most() const { return abandons_most_; }

 private:
  struct Totals {
    Time time;
    std::uint64_t graphs = 0;
    std::uint64_t abandoned = 0;
  };

  unsigned proof_size_;
  Totals totals_;
  std::deque<Totals> reports_;        // of kSpeedWindow
  std::deque<std::uint64_t> cycles_;  // the total of graphs at each of the latest
  bool has_new_cycle_ = false;        // since the last report
  Time running_since_ = Time::max();
  double graphs_per_second_ = 0;
  std::uint64_t barren_graphs_ = 0;  // in the reports since one had a cycle
  bool drought_ = false;
  bool abandons_most_ = false;
};

}  // namespace corella
