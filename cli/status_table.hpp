#pragma once

#include <string>
#include <vector>

#include "master/status.hpp"

namespace corella::cli {

// The status for people, line by line. Only `colour` can put a control character in it.
[[nodiscard]] std::vector<std::string> status_table(const MiningStatus& status, bool colour);

}  // namespace corella::cli
