#include "console/output.hpp"

#include <iostream>
#include <sstream>

#include "platform/console.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr const char* kEraseLine = "\r\x1b[K";

bool holds_console = false;

}  // namespace

void print_line(std::string_view line) {
  if (!(std::cout << line << '\n' << std::flush)) {
    throw Error{Fault::system,
                "cannot write to standard output. Check where it goes, and the disk."};
  }
}

int complain(const Error& error) {
  std::istringstream lines{error.what()};
  std::string text = "corella: ";
  for (std::string line; std::getline(lines, line);) text += printable(line) + '\n';
  std::cerr << text;
  return exit_status_of(error);
}

void hold_console_at_the_end() { holds_console = true; }

void let_user_read() {
  if (!holds_console) return;
  std::cerr << "Press Enter to close this window.\n";
  std::cin.get();
}

ProgressLine::ProgressLine() : on_terminal_{platform::is_terminal(stderr)} {}

void ProgressLine::show(const std::string& text) {
  const Time now = Clock::now();
  if (!on_terminal_ || (visible_ && now - shown_ < std::chrono::milliseconds{100})) return;
  std::cerr << kEraseLine + text;
  visible_ = true;
  shown_ = now;
}

void ProgressLine::clear() {
  if (visible_) std::cerr << kEraseLine;
  visible_ = false;
}

}  // namespace corella
