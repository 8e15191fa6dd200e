#pragma once

#include <string>

#include "config/address.hpp"
#include "config/cards.hpp"
#include "sensors/sensors.hpp"
#include "trimmer/open.hpp"

namespace corella {

struct WorkerSettings {
  Address master;
  std::string token;
  DeviceChoice device;
  bool list_devices = false;
  TrimmerOptions options;  // but the master decides the puzzle
  unsigned intensity = kFullIntensity;
  sensors::Choice sensors;
};

// The daemon: serves its master until that goes or the device fails, then ends the process. It does
// not return, because a thread that is stuck in a driver cannot be joined.
[[noreturn]] void run_worker(const WorkerSettings& settings);

}  // namespace corella
