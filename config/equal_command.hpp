#pragma once

#include <string>
#include <utility>
#include <vector>

// Files of other miners that Corella does not mine from. Each of these throws a usage Error, which
// shows the command that says the same.
namespace corella {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

// Each name has its section before it, as in "mining.stratum_server_addr".
[[noreturn]] void refuse_grin_miner_file(const std::string& file, const NamedValues& items);

// A profile in lolMiner's JSON file.
[[noreturn]] void refuse_profile(const std::string& file, const std::string& profile);

}  // namespace corella
