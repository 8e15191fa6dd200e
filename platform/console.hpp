#pragma once

#include <cstdio>
#include <memory>
#include <optional>

namespace corella::platform {

// First of all. Afterwards a terminal takes UTF-8 and ANSI sequences, and its closing is a signal.
void prepare_console();

[[nodiscard]] bool is_terminal(std::FILE* stream);
[[nodiscard]] bool shows_colour(std::FILE* stream);

// Whether the console was opened for this process alone, as by a double click, and so goes with it.
[[nodiscard]] bool console_goes_with_process();

// SIGHUP, where there is such a signal. It means "hang up" to a process that has a terminal, and
// "reload" to one that has none.
[[nodiscard]] std::optional<int> hangup_signal();
[[nodiscard]] bool has_terminal();

// What Ctrl-Z sends, where there is such a signal, and what it would have done: the second returns
// once this process is continued.
[[nodiscard]] std::optional<int> suspend_signal();
void suspend();

// While it lives, keys reach this process without Enter, and are not shown.
class Keyboard {
 public:
  Keyboard();
  Keyboard(const Keyboard&) = delete;
  Keyboard& operator=(const Keyboard&) = delete;
  ~Keyboard();

  // Never waits. Nothing, too, unless standard input is a terminal that serves this process.
  // Several characters at once are a function key or pasted text, and are dropped.
  [[nodiscard]] std::optional<char> pressed();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace corella::platform
