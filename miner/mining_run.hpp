#pragma once

#include "config/sources.hpp"

namespace corella {

// Mines until it is told to stop, or cannot go on, and then ends the process: a name lookup or a
// write may still be hanging. A reload reads the `sources` again.
[[noreturn]] void run_miner(const Settings& settings, const SettingSources& sources);

}  // namespace corella
