#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <optional>

#include "config/cards.hpp"
#include "solver/hang_detector.hpp"
#include "worker/work_source.hpp"

namespace corella {

// Mines the jobs it is given on one trimmer. One thread calls run(); any other may call the rest.
class Miner {
 public:
  // `report` takes solutions and switches of tip, on the pipeline's threads. Below full
  // `intensity`, the device works on one graph at a time, and for that many percent of the time.
  Miner(const Puzzle& puzzle, HangDetector& hangs,
        std::function<void(const protocol::Message&)> report, unsigned intensity = kFullIntensity)
      : puzzle_{puzzle},
        hangs_{hangs},
        report_{std::move(report)},
        intensity_{intensity},
        work_{puzzle.family} {}

  // Tests the trimmer, calls `ready`, and mines until something fails.
  void run(Trimmer& trimmer, const std::function<void()>& ready);

  void assign(protocol::Job job);
  void pause();

  [[nodiscard]] protocol::Progress progress() const;

 private:
  std::optional<GraphTask> next_task(const std::stop_token& failed);
  void finish(const GraphResult& result);

  Puzzle puzzle_;
  HangDetector& hangs_;
  std::function<void(const protocol::Message&)> report_;
  unsigned intensity_;

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  WorkSource work_;
  Duration patience_{};                 // for one graph
  std::optional<Time> next_self_test_;  // once the first has passed
  unsigned graphs_in_flight_ = 0;
  Time last_graph_began_;
  Time rested_;  // the next graph may not begin sooner
  protocol::Progress progress_;

  struct Switch {
    std::uint64_t job;
    Time began;
    unsigned old_graphs;
  };
  std::optional<Switch> switch_;
};

}  // namespace corella
