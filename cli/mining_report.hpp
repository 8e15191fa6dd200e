#pragma once

#include "config/mining.hpp"
#include "master/job_book.hpp"
#include "master/status.hpp"

// What `mine` prints on standard output.
namespace corella::cli {

void print_settings(const MiningSettings& settings, bool json);
void print_status(const MiningStatus& status, bool final, bool json);
void print_share_json(const Finding& finding);

}  // namespace corella::cli
