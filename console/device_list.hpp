#pragma once

#include "trimmer/open.hpp"

namespace corella {

// Each device, with the plan that it would get.
void print_devices(const TrimmerOptions& options, bool json);

// The cards alone, in the form in which launchers read lolMiner's, with the plan for each of these.
void print_cards(const std::vector<TrimmerOptions>& workloads);

}  // namespace corella
