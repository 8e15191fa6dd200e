#pragma once

#include <string>
#include <string_view>

#include "support/clock.hpp"
#include "support/error.hpp"

namespace corella {

// One line of results, on standard output at once. Throws Error if it cannot be written.
void print_line(std::string_view line);

template <class... Args>
void print(fmt::format_string<Args...> line, Args&&... args) {
  print_line(formatted(line, std::forward<Args>(args)...));
}

[[nodiscard]] inline int exit_status_of(const Error& error) {
  return error.fault() == Fault::usage ? 2 : 1;
}

// Prints the error on standard error, and returns its exit status.
[[nodiscard]] int complain(const Error& error);

// A console that a double click opened goes with the process, and its last words with it. After the
// first of these, the second waits for Enter.
void hold_console_at_the_end();
void let_user_read();

// A line on standard error that rewrites itself; nothing unless that is a terminal.
class ProgressLine {
 public:
  ProgressLine();
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { clear(); }

  // At most ten times a second.
  void show(const std::string& text);
  void clear();

 private:
  bool on_terminal_;
  bool visible_ = false;
  Time shown_;
};

}  // namespace corella
