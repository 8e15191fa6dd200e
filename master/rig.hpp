#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "config/mining.hpp"
#include "master/backoff.hpp"
#include "master/status.hpp"
#include "master/worker_host.hpp"

namespace corella {

// Keeps one worker running on each device. A worker that fails is restarted alone, with back-off,
// and set aside when it keeps failing without earning anything. One that is too hot is paused.
class Rig {
 public:
  struct Callbacks {
    std::function<void(std::size_t worker)> ready;
    std::function<void(std::size_t worker, const protocol::Solution&)> solution;
  };

  static constexpr unsigned kMostFailures = 8;  // over two or three minutes

  Rig(WorkerHost& host, const std::vector<protocol::Device>& devices, const Puzzle& puzzle,
      const MiningSettings& settings, Callbacks callbacks, Time now);

  // Throws Error, with each worker's reason, once all are set aside.
  void tick(Time now);
  // Kills every worker for good.
  void stop();

  [[nodiscard]] std::vector<std::size_t> ready_workers() const;
  void send(std::size_t worker, const protocol::Message& message);
  // A valid solution clears a worker's record of failures; an invalid one restarts it.
  void trust(std::size_t worker);
  void distrust(std::size_t worker, const std::string& reason);

  [[nodiscard]] std::string label_of(std::size_t worker) const;
  [[nodiscard]] std::vector<WorkerStatus> status() const;

 private:
  struct Seat {
    WorkerStatus status;
    Backoff backoff;
    std::optional<Time> next_start;  // nothing while it runs, or once it is set aside
    WorkerHost::Id process = 0;
    bool ready = false;
    bool too_hot = false;
    unsigned reports_without_temperature = 0;  // in a row
    bool found_a_cycle = false;                // since its last report
    std::uint64_t barren_graphs = 0;           // in the reports since one did
    protocol::Progress reported;               // by this process
    std::deque<std::pair<Time, std::uint64_t>> recent_graphs;
  };

  void start(std::size_t worker);
  void take(std::size_t worker, const protocol::Message& message);
  void take_progress(std::size_t worker, const protocol::Progress& progress);
  void mind_temperature(std::size_t worker);
  static void measure_speed(Seat& seat);
  void ended(std::size_t worker, const std::string& reason);

  WorkerHost& host_;
  Puzzle puzzle_;
  std::optional<TemperatureLimits> temperature_limits_;
  Callbacks callbacks_;
  std::vector<Seat> seats_;
  bool stopped_ = false;
};

}  // namespace corella
