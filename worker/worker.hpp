#pragma once

#include <string>

#include "config/address.hpp"
#include "config/device_choice.hpp"
#include "config/device_settings.hpp"

namespace corella {

struct WorkerSettings {
  Address master;
  std::string token;
  DeviceChoice device;
  bool list_devices = false;
  DeviceSettings usage;  // as its flags have it; the master may add to that
};

// The daemon: serves its master until that goes or the device fails, then ends the process. It does
// not return, because a thread that is stuck in a driver cannot be joined.
[[noreturn]] void run_worker(const WorkerSettings& settings);

}  // namespace corella
