#pragma once

#include <functional>
#include <vector>

#include "config/mining.hpp"
#include "master/backoff.hpp"
#include "master/rig/device_selection.hpp"
#include "master/shares/productivity.hpp"
#include "master/status.hpp"

namespace corella {

// Keeps one worker running on each device. A worker that fails is restarted alone, with back-off,
// and set aside for a while when it keeps failing without earning anything. One that is too hot is
// paused. It has no processes: events and times come in, and actions go out.
class Rig {
 public:
  struct Actions {
    // Returns the process's id. Throws Error.
    std::function<int(std::size_t worker, const std::string& device)> start;
    std::function<void(std::size_t worker, const protocol::Message&)> send;
    // ended() follows, but not from within.
    std::function<void(std::size_t worker, const std::string& reason)> kill;
    std::function<void(std::size_t worker)> give_job;
    std::function<void(std::size_t worker)> give_nonces;  // and let its graphs finish
    std::function<void(std::uint64_t finished, std::uint64_t abandoned)> note_graphs;
    std::function<void(log::Level, const std::string& event)> note;
    // It has failed so often that it is set aside.
    std::function<void(const WorkerStatus&)> died;
  };

  static constexpr unsigned kMostFailures = 8;  // over two or three minutes
  static constexpr int kSetAsideFor = 40;       // timeouts

  // Where the chain decides the puzzle, the workers wait for start_all().
  Rig(const std::vector<SelectedDevice>& devices, const MiningSettings& settings, Actions actions,
      Time now);

  // Throws Error, with each worker's reason, once all are set aside.
  void tick(Time now);
  void take(std::size_t worker, const protocol::Message& message, Time now);
  void ended(std::size_t worker, const std::string& reason, Time now);
  // A valid solution clears a worker's record of failures; an invalid one restarts it.
  void trust(std::size_t worker);
  void distrust(std::size_t worker, const std::string& reason) const;

  // Ends every worker, through no fault of its own, until start_all(). That frees their memory.
  void stop_all();
  void start_all(Time now);
  // What set a card aside may not hold for another puzzle. They wait for start_all().
  void forgive_all();

  [[nodiscard]] std::vector<std::size_t> ready_workers() const;
  // Its last try ended in a kernel that did not build, whose log has been shown.
  [[nodiscard]] bool retries_compiling(std::size_t worker) const;
  [[nodiscard]] std::string label_of(std::size_t worker) const;
  [[nodiscard]] std::optional<std::string> pci_address_of(std::size_t worker) const;
  [[nodiscard]] std::vector<WorkerStatus> status() const;

 private:
  struct Seat {
    WorkerStatus status;
    std::optional<TemperatureLimits> temperature_limits;
    Backoff backoff;
    Productivity productivity;
    std::optional<Time> next_start;  // it waits until its last process has gone, too
    bool is_dismissed = false;       // its process was told to go
    bool is_on_trial = false;        // it was set aside, and has found no cycle since
    bool ready = false;
    bool too_hot = false;
    unsigned reports_without_temperature = 0;  // in a row
    protocol::Progress reported;               // by this process
  };

  void start(std::size_t worker, Time now);
  void take_ready(std::size_t worker, const protocol::Ready& ready);
  void take_progress(std::size_t worker, const protocol::Progress& progress, Time now);
  void mind_cycles(std::size_t worker);
  void mind_temperature(std::size_t worker);
  void set_aside(std::size_t worker, Time now);
  void announce(log::Level level, std::size_t worker, std::string_view event) const;

  Duration timeout_;
  Actions actions_;
  std::vector<Seat> seats_;
  bool is_stopped_ = false;
};

}  // namespace corella
