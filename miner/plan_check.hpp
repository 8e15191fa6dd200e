#pragma once

#include "config/mining.hpp"

namespace corella {

// Throws a usage Error for settings with which no card could mine, without looking at any.
void check_plans(const MiningSettings& settings);

}  // namespace corella
