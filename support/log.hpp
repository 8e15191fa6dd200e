#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "support/clock.hpp"
#include "support/format.hpp"

namespace corella::log {

enum class Level : std::uint8_t { debug, info, warning, error };

void set_level(Level level);

// From now on lines wait in bounded queues, so that a stalled pipe or terminal cannot stall the
// caller; the oldest give way. Call it before starting any thread, and drain() before exiting.
void never_block();
void drain(Duration limit);

// One line on standard output, as it is, through the same kind of queue.
void result(std::string_view line);

// One line on standard error. No message can control the terminal or start another line.
void write(Level level, std::string_view message);

template <class... Args>
void debug(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::debug, formatted(message, std::forward<Args>(args)...));
}
template <class... Args>
void info(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::info, formatted(message, std::forward<Args>(args)...));
}
template <class... Args>
void warning(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::warning, formatted(message, std::forward<Args>(args)...));
}
template <class... Args>
void error(fmt::format_string<Args...> message, Args&&... args) {
  write(Level::error, formatted(message, std::forward<Args>(args)...));
}

}  // namespace corella::log
