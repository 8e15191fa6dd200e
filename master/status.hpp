#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "master/ledger.hpp"

namespace corella {

struct WorkerStatus {
  std::string device;
  std::string name;
  std::string state = "waiting";  // waiting, starting, idle, mining, restarting or set_aside
  int process = 0;
  // Over all of its processes:
  std::uint64_t graphs = 0;
  std::uint64_t abandoned_graphs = 0;
  std::uint64_t dropped_edges = 0;
  std::uint64_t restarts = 0;
  double graphs_per_second = 0;    // lately
  double switch_milliseconds = 0;  // the latest change of tip
  std::string last_error;
};

struct MiningStatus {
  double seconds = 0;
  std::string pool;  // empty while there is none
  Ledger ledger;
  std::uint64_t blocks = 0;
  std::vector<WorkerStatus> workers;
};

}  // namespace corella
