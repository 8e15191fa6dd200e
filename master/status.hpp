#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/prices.hpp"
#include "master/shares/account.hpp"
#include "master/shares/job_book.hpp"
#include "master/shares/journal.hpp"
#include "sensors/sensors.hpp"

namespace corella {

enum class WorkerState : std::uint8_t {
  waiting,
  starting,
  idle,
  mining,
  too_hot,
  restarting,
  set_aside,
  paused
};

[[nodiscard]] std::string_view name_of(WorkerState state);

struct WorkerStatus {
  std::string device;
  std::string name;
  std::optional<int> gpu;  // the card's number
  std::string pci_address;
  std::string plan;
  WorkerState state = WorkerState::waiting;
  int process = 0;
  // Over all of its processes:
  std::uint64_t graphs = 0;
  std::uint64_t abandoned_graphs = 0;
  std::uint64_t dropped_edges = 0;
  std::uint64_t restarts = 0;
  Yield yield;

  double graphs_per_second = 0;    // lately
  double switch_milliseconds = 0;  // the latest change of tip
  bool drought = false;            // it has gone improbably long without a cycle
  bool lacks_cycles = false;       // lately it has found under half of those expected
  bool abandons_most = false;      // of its graphs, lately
  sensors::Reading sensors;
  std::string last_error;

  [[nodiscard]] std::optional<double> joules_per_graph() const;
};

// "Worker 0 (cuda:0)", as logs and problems name it.
[[nodiscard]] std::string worker_label(std::size_t worker, const std::string& device);

// A pool is resting while its chain wants another algorithm.
enum class PoolState : std::uint8_t { standby, connecting, down, resting, not_paying, in_use };

[[nodiscard]] std::string_view name_of(PoolState state);

struct PoolStatus {
  std::string name;
  PoolState state = PoolState::standby;
  std::string complaint;  // why it is down or seems not to pay
  std::optional<double> latency_seconds;
  std::string wanted_algorithm;        // while it rests
  std::vector<Outcome> recent_shares;  // the newest first
  Coin coin = Coin::unknown;           // of its last job
};

// The whole rig's. It is resting while its pool's chain wants another algorithm, and stalled while
// it has a pool and no worker that mines.
enum class RigState : std::uint8_t { starting, mining, paused, no_pool, resting, stalled };

[[nodiscard]] std::string_view name_of(RigState state);

struct Problem {
  std::string subject;  // it stays the same while the text's figures change
  std::string text;
};

struct MiningStatus {
  std::string rig_name;
  bool is_demo = false;
  bool can_be_controlled = false;  // through the API
  bool is_paused = false;
  Prices prices;
  double time = 0;  // by calendar_time()
  double seconds = 0;
  Puzzle puzzle;
  bool awaits_puzzle = false;  // which the pool or the devices are yet to decide
  std::vector<PoolStatus> pools;
  std::uint64_t pool_switches = 0;
  std::string last_pool_error;
  // Of the latest job; 0 before the first:
  std::uint64_t height = 0;
  std::uint64_t share_difficulty = 0;
  double cycles_a_share = 0;  // on average
  Network network;
  Yield yield;
  std::uint64_t blocks = 0;
  // Of the accepted shares:
  std::optional<std::uint64_t> best_difficulty;
  std::optional<double> last_share_time;
  std::vector<WorkerStatus> workers;
  std::vector<Journal::Entry> events;
  std::vector<Problem> other_problems;  // that the master does not know of

  [[nodiscard]] RigState state() const;
  // The first pool in this state, if any.
  [[nodiscard]] const PoolStatus* pool_that_is(PoolState state) const;
  // The one in use, or nothing.
  [[nodiscard]] std::string pool_name() const;
  [[nodiscard]] double graphs_per_second() const;
  // The time that it takes to find so many cycles, while there is a speed to go by.
  [[nodiscard]] std::optional<double> seconds_for(double cycles) const;
  [[nodiscard]] std::optional<double> seconds_a_share() const {
    return seconds_for(cycles_a_share);
  }
  [[nodiscard]] std::optional<double> seconds_a_block() const {
    return seconds_for(network.cycles_a_block);
  }
  [[nodiscard]] bool has_rare_shares() const;
  // In words, if a share is expected less than hourly.
  [[nodiscard]] std::optional<std::string> rarity_of_shares() const;
  // Of the cards that report it.
  [[nodiscard]] std::optional<double> watts() const;
  // What keeps the rig from earning all that it could, in words.
  [[nodiscard]] std::vector<Problem> problems_by_subject() const;
  [[nodiscard]] std::vector<std::string> problems() const;
};

}  // namespace corella
