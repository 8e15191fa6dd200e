#pragma once

#include <string>

#include "master/status.hpp"

// The status as tools that watch other miners read it. Neither form holds a login.
namespace corella::api {

[[nodiscard]] std::string lolminer_json(const MiningStatus& status);
[[nodiscard]] std::string gminer_json(const MiningStatus& status);

}  // namespace corella::api
