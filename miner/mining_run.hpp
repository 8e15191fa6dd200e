#pragma once

#include "api/service.hpp"
#include "config/sources.hpp"
#include "master/master.hpp"
#include "support/error.hpp"
#include "testpool/server.hpp"

namespace corella {

// A master, and the ways in which its owner watches and steers it: the console, keys, signals, the
// API and the watchdog.
class MiningRun {
 public:
  // A reload reads the `sources` again.
  MiningRun(Settings settings, SettingSources sources);

  // Returns the exit status.
  [[nodiscard]] int run();

 private:
  [[nodiscard]] const MiningSettings& with_test_pool();
  [[nodiscard]] MiningStatus status() const;
  void serve_api(const Address& address);
  void carry_out(api::Control control);
  // Tells of what was wrong with the file, and returns that.
  [[nodiscard]] std::optional<Error> reload();
  void take_key(char key);
  void mind_dead_card(const WorkerStatus& worker);

  Settings settings_;  // of the start
  SettingSources sources_;
  EventLoop loop_;
  std::optional<testpool::Server> test_pool_;
  Master master_;
  std::optional<api::Service> api_;
  int exit_status_ = 0;
};

}  // namespace corella
