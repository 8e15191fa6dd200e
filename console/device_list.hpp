#pragma once

#include "trimmer/open.hpp"

namespace corella {

// Each device, with the plan that it would get.
void print_devices(const TrimmerOptions& options, bool json);

}  // namespace corella
