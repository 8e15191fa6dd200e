#pragma once

#include "api/service.hpp"
#include "cli/mine_options.hpp"
#include "master/master.hpp"
#include "support/error.hpp"
#include "testpool/server.hpp"

namespace corella::cli {

// A master, and the ways in which its owner watches and steers it: the console, keys, signals, the
// API and the watchdog.
class MiningRun {
 public:
  // What the settings have become.
  struct Reread {
    MiningSettings settings;
    log::Level log_level = log::Level::info;
    std::vector<std::string> flags_that_need_a_restart;
  };

  // `reread` throws an Error if the config file is at fault.
  MiningRun(const MineOptions& options, MiningSettings settings, std::function<Reread()> reread);

  // Returns the exit status.
  [[nodiscard]] int run();

 private:
  [[nodiscard]] MiningSettings with_test_pool(MiningSettings settings);
  [[nodiscard]] MiningStatus status() const;
  void serve_api(const Address& address);
  void carry_out(api::Control control);
  // Tells of what was wrong with the file, and returns that.
  [[nodiscard]] std::optional<Error> reload();
  void take_key(char key);
  void mind_dead_card(const WorkerStatus& worker);

  const MineOptions& options_;
  std::function<Reread()> reread_;
  EventLoop loop_;
  std::optional<testpool::Server> test_pool_;
  MiningSettings settings_;
  Master master_;
  std::optional<api::Service> api_;
  int exit_status_ = 0;
};

}  // namespace corella::cli
