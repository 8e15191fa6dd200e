#pragma once

#include "cli/mine_options.hpp"
#include "master/shares/job_book.hpp"
#include "master/status.hpp"

// What `mine` prints. No password or token is among it.
namespace corella::cli {

void print_algorithms(bool json);
void print_settings(const MiningSettings& settings, const MineOptions& options);
void log_summary(const MiningSettings& settings, const MineOptions& options);
void print_status(const MiningStatus& status, bool final, const MineOptions& options);
void print_share_json(const Finding& finding);

}  // namespace corella::cli
