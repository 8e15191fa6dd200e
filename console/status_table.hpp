#pragma once

#include <string>
#include <vector>

#include "config/settings.hpp"
#include "master/status.hpp"

namespace corella {

inline constexpr std::size_t kStatusColumns = 80;

// The status for people, line by line. Only `colour` can put a control character in it.
[[nodiscard]] std::vector<std::string> status_table(const MiningStatus& status,
                                                    const StatusStyle& style, bool colour);

// Each worker's speed, and their sum.
[[nodiscard]] std::string speed_line(const MiningStatus& status, const StatusStyle& style);

}  // namespace corella
