#include "platform/console.hpp"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <bit>
#include <csignal>
#include <string>

#include "platform/windows/api.hpp"

namespace corella::platform {
namespace {

HANDLE handle_of(std::FILE* stream) {
  return std::bit_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

std::optional<DWORD> mode_of(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of(stream), &mode) != 0 ? std::optional{mode} : std::nullopt;
}

// On a thread of its own. Windows ends the process when this returns, or after five seconds.
BOOL WINAPI end_cleanly(DWORD event) {
  if (event == CTRL_C_EVENT) return FALSE;  // the C runtime makes that SIGINT
  std::raise(SIGTERM);
  Sleep(INFINITE);
  return TRUE;
}

}  // namespace

void prepare_console() {
  SetConsoleOutputCP(CP_UTF8);
  for (std::FILE* const stream : {stdout, stderr}) {
    _setmode(_fileno(stream), _O_BINARY);  // or the log's lines would get a second CR
    if (const auto mode = mode_of(stream))
      SetConsoleMode(handle_of(stream), *mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  SetConsoleCtrlHandler(end_cleanly, TRUE);
}

bool is_terminal(std::FILE* stream) { return mode_of(stream).has_value(); }

bool shows_colour(std::FILE* stream) {
  return (mode_of(stream).value_or(0) & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

bool console_goes_with_process() {
  std::array<DWORD, 2> processes{};
  return is_terminal(stdin) && GetConsoleProcessList(processes.data(), processes.size()) == 1;
}

std::optional<int> hangup_signal() { return std::nullopt; }

std::optional<int> suspend_signal() { return std::nullopt; }

void suspend() {}

bool has_terminal() { return GetConsoleWindow() != nullptr; }

struct Keyboard::State {
  HANDLE input = handle_of(stdin);
};

Keyboard::Keyboard() : state_{std::make_unique<State>()} {}

Keyboard::~Keyboard() = default;

std::optional<char> Keyboard::pressed() {
  INPUT_RECORD record{};
  DWORD count = 0;
  std::string keys;
  while (GetNumberOfConsoleInputEvents(state_->input, &count) != 0 && count > 0 &&
         ReadConsoleInputA(state_->input, &record, 1, &count) != 0) {
    const KEY_EVENT_RECORD& key = record.Event.KeyEvent;
    if (record.EventType == KEY_EVENT && key.bKeyDown != 0 && key.uChar.AsciiChar != 0)
      keys += key.uChar.AsciiChar;
  }
  return keys.size() == 1 ? std::optional{keys[0]} : std::nullopt;
}

}  // namespace corella::platform
