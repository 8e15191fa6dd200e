#pragma once

#include <string>

#include "master/status.hpp"

namespace corella::api {

// In Prometheus's text format. What is not known has no sample.
[[nodiscard]] std::string metrics_text(const MiningStatus& status);

}  // namespace corella::api
