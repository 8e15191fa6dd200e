#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

namespace corella {

// A process that cannot outlive this one, however this one ends.
class ChildProcess {
 public:
  // `command` is the program's path, its name and its arguments; `variable` (NAME=value) joins its
  // environment. Throws Error.
  ChildProcess(std::vector<std::string> command, std::string variable);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() { kill(); }

  [[nodiscard]] pid_t id() const { return id_; }
  void kill();
  // How it ended, once it has. Never waits.
  [[nodiscard]] std::optional<std::string> ending();

 private:
  pid_t id_ = 0;
  std::optional<std::string> ending_;
};

}  // namespace corella
