#pragma once

#include "config/sources.hpp"

namespace corella {

// Throws a usage Error for settings with which no card could mine, without looking at any.
void check_plans(const MiningSettings& settings);

// Mines until it is told to stop, or cannot go on, and then ends the process: a name lookup or a
// write may still be hanging. A reload reads the `sources` again.
[[noreturn]] void run_miner(const Settings& settings, const SettingSources& sources);

}  // namespace corella
