#pragma once

#include <string>
#include <string_view>

#include "master/status.hpp"

namespace corella::api {

// One line; docs/api.md is the reference. `event` is "status" or "summary".
[[nodiscard]] std::string status_json(const MiningStatus& status, std::string_view event);

[[nodiscard]] std::string health_json(const std::vector<std::string>& problems);

}  // namespace corella::api
