#include "support/log.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/ansicolor_sink.h>

#include <array>
#include <cstdlib>

#include "support/text.hpp"

namespace corella::log {
namespace {

spdlog::logger& logger() {
  static const auto instance = [] {
    const auto colour = std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never
                                                           : spdlog::color_mode::automatic;
    auto made = std::make_unique<spdlog::logger>(
        "corella", std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(colour));
    made->set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
    return made;
  }();
  return *instance;
}

spdlog::level::level_enum to_spdlog(Level level) {
  static constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info,
                                      spdlog::level::warn, spdlog::level::err};
  return kLevels.at(static_cast<std::size_t>(level));
}

}  // namespace

void set_level(Level level) { logger().set_level(to_spdlog(level)); }

void write(Level level, std::string_view message) {
  logger().log(to_spdlog(level), spdlog::string_view_t{printable(message)});
}

}  // namespace corella::log
