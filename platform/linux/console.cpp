#include "platform/console.hpp"

#include <fcntl.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <string_view>

namespace corella::platform {
namespace {

// A process in the background would be stopped for touching the terminal.
bool is_in_foreground() { return tcgetpgrp(STDIN_FILENO) == getpgrp(); }

}  // namespace

void prepare_console() {}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

bool shows_colour(std::FILE* stream) {
  const char* const kind = std::getenv("TERM");
  return is_terminal(stream) && kind != nullptr && kind != std::string_view{"dumb"};
}

bool console_goes_with_process() { return false; }

std::optional<int> hangup_signal() { return SIGHUP; }

std::optional<int> suspend_signal() { return SIGTSTP; }

void suspend() { std::raise(SIGSTOP); }

bool has_terminal() {
  // nohup says that the terminal is to be ignored.
  struct sigaction inherited{};
  sigaction(SIGHUP, nullptr, &inherited);
  const int terminal = inherited.sa_handler == SIG_IGN ? -1 : open("/dev/tty", O_RDONLY);
  if (terminal >= 0) close(terminal);
  return terminal >= 0;
}

struct Keyboard::State {
  std::optional<termios> usual;
};

Keyboard::Keyboard() : state_{std::make_unique<State>()} {}

Keyboard::~Keyboard() {
  if (state_->usual && is_in_foreground()) tcsetattr(STDIN_FILENO, TCSANOW, &*state_->usual);
}

std::optional<char> Keyboard::pressed() {
  termios mode{};
  if (!is_in_foreground() || tcgetattr(STDIN_FILENO, &mode) != 0) return std::nullopt;
  if (!state_->usual) state_->usual = mode;
  // Each time, since a shell sets its own mode while this process is stopped.
  mode.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
  mode.c_cc[VMIN] = mode.c_cc[VTIME] = 0;
  std::array<char, 4096> keys{};  // a terminal holds no more
  if (tcsetattr(STDIN_FILENO, TCSANOW, &mode) != 0 ||
      read(STDIN_FILENO, keys.data(), keys.size()) != 1)
    return std::nullopt;
  return keys[0];
}

}  // namespace corella::platform
