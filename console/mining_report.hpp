#pragma once

#include "config/settings.hpp"
#include "master/shares/job_book.hpp"
#include "master/status.hpp"

// What `mine` prints. No password or token is among it.
namespace corella {

void print_algorithms(bool json);
void log_summary(const Settings& options);
void print_status(const MiningStatus& status, bool final, const Settings& options);
void print_share_json(const Finding& finding);

}  // namespace corella
