#include "support/log.hpp"

#include <spdlog/async.h>
#include <spdlog/sinks/ansicolor_sink.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <cstdlib>
#include <thread>

#include "support/text.hpp"

namespace corella::log {
namespace {

constexpr std::size_t kQueuedLines = 1024;

struct Channel {
  Channel(spdlog::sink_ptr sink, const char* pattern)
      : logger{std::make_shared<spdlog::logger>("corella", std::move(sink))} {
    logger->set_pattern(pattern);
  }

  std::shared_ptr<spdlog::logger> logger;
  std::shared_ptr<spdlog::details::thread_pool> queue;
};

Channel& messages() {
  static const auto colour = std::getenv("NO_COLOR") != nullptr ? spdlog::color_mode::never
                                                                : spdlog::color_mode::automatic;
  static Channel channel{std::make_shared<spdlog::sinks::ansicolor_stderr_sink_mt>(colour),
                         "%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v"};
  return channel;
}

Channel& results() {
  static Channel channel{std::make_shared<spdlog::sinks::stdout_sink_st>(), "%v"};
  return channel;
}

spdlog::level::level_enum to_spdlog(Level level) {
  static constexpr std::array kLevels{spdlog::level::debug, spdlog::level::info,
                                      spdlog::level::warn, spdlog::level::err};
  return kLevels.at(static_cast<std::size_t>(level));
}

}  // namespace

void set_level(Level level) { messages().logger->set_level(to_spdlog(level)); }

void never_block() {
  for (Channel* const channel : {&messages(), &results()}) {
    const auto direct = channel->logger;
    channel->queue = std::make_shared<spdlog::details::thread_pool>(kQueuedLines, 1);
    channel->logger =
        std::make_shared<spdlog::async_logger>("corella", direct->sinks().front(), channel->queue,
                                               spdlog::async_overflow_policy::overrun_oldest);
    channel->logger->set_level(direct->level());
  }
}

void drain(Duration limit) {
  const Time deadline = Clock::now() + limit;
  for (Channel* const channel : {&messages(), &results()}) {
    // Once this marker has left the queue, the lines before it have been written.
    channel->logger->flush();
    while (channel->queue && channel->queue->queue_size() > 0 && Clock::now() < deadline) {
      std::this_thread::sleep_for(std::chrono::milliseconds{1});
    }
  }
}

void result(std::string_view line) {
  results().logger->log(spdlog::level::info, spdlog::string_view_t{line});
}

void write(Level level, std::string_view message) {
  messages().logger->log(to_spdlog(level), spdlog::string_view_t{printable(message)});
}

}  // namespace corella::log
