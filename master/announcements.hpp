#pragma once

#include "master/rig/device_selection.hpp"
#include "master/shares/job_book.hpp"

// What the log says of devices and shares.
namespace corella {

void announce_devices(const std::vector<SelectedDevice>& devices, const protocol::Devices& listed,
                      const MiningSettings& settings);
// With all that it takes to submit it again by hand.
void announce_block(const Finding& finding, std::string_view fate);
void announce_outcome(const Finding& finding, const std::string& worker_label);

}  // namespace corella
