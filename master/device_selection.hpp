#pragma once

#include <vector>

#include "comms/worker_protocol.hpp"
#include "config/mining.hpp"

namespace corella {

// One device for each worker, from those that a worker has listed. Throws Error if a device is not
// there, if a card is named twice, or if there is nothing to mine on.
[[nodiscard]] std::vector<protocol::Device> select_devices(const MiningSettings& settings,
                                                           const protocol::Devices& listed);

}  // namespace corella
