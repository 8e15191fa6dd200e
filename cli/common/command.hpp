#pragma once

#include <memory>

#include "config/setting.hpp"

namespace corella::cli {

class Command {
 public:
  struct Help {
    const char* name;
    const char* summary;
    const char* examples;  // one a line
  };

  explicit Command(Help own_help) : help{own_help} {}
  Command(const Command&) = delete;
  Command& operator=(const Command&) = delete;
  virtual ~Command() = default;

  virtual void declare(SettingTable& table) = 0;
  // Takes what the command line gives.
  virtual void take(const SettingTable& table, const std::vector<Assignment>& flags) {
    table.apply(flags);
  }
  // Returns the exit status.
  [[nodiscard]] virtual int run() = 0;

  Help help;
};

// The command that the arguments select, with its flags set; null once help, the version or the
// manual has been printed. Throws a usage Error.
[[nodiscard]] Command* parse_arguments(std::span<const std::unique_ptr<Command>> commands,
                                       const std::vector<std::string>& arguments);

[[nodiscard]] std::unique_ptr<Command> setup_command();
[[nodiscard]] std::unique_ptr<Command> mine_command();
[[nodiscard]] std::unique_ptr<Command> devices_command();
[[nodiscard]] std::unique_ptr<Command> bench_command();
[[nodiscard]] std::unique_ptr<Command> report_command();
[[nodiscard]] std::unique_ptr<Command> tune_command();
[[nodiscard]] std::unique_ptr<Command> solve_command();
[[nodiscard]] std::unique_ptr<Command> fidelity_command();
[[nodiscard]] std::unique_ptr<Command> verify_command();
[[nodiscard]] std::unique_ptr<Command> pool_command();
[[nodiscard]] std::unique_ptr<Command> worker_command();

}  // namespace corella::cli
