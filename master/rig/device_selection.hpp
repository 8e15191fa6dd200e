#pragma once

#include <vector>

#include "comms/worker_protocol.hpp"
#include "config/mining.hpp"

namespace corella {

struct SelectedDevice {
  protocol::Device device;
  std::string absence;  // why it is not there, if it is not
};

// One device for each worker, from those that a worker has listed. Throws Error if a card is named
// twice, or if there is nothing to mine on.
[[nodiscard]] std::vector<SelectedDevice> select_devices(const MiningSettings& settings,
                                                         const protocol::Devices& listed);

}  // namespace corella
