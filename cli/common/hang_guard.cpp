#include "cli/common/hang_guard.hpp"

#include <cstdlib>

#include "support/sleep.hpp"

namespace corella::cli {
namespace {

constexpr Duration kLookEvery = std::chrono::milliseconds{100};

}  // namespace

HangGuard::HangGuard(const DeviceOptions& options, std::function<int(const Error&)> last_words)
    : patience_{options.timeout.value_or(kLongestStart)},
      deadline_{hangs_.expect_by(awake_time() + patience_)} {
  thread_ = std::jthread{[this, last_words = std::move(last_words),
                          name = to_string(options.choice)](const std::stop_token& stop) {
    while (sleep_for(kLookEvery, stop)) {
      if (!hangs_.hung(awake_time())) continue;
      std::_Exit(last_words(
          {Fault::hang, "{} If it is only slow, raise --timeout.", hang_of(name).what()}));
    }
  }};
  device_ = options.resolve();
  if (!options.timeout && !device_.is_gpu) thread_.request_stop();
}

void HangGuard::progress(const std::function<void()>& report) {
  hangs_.done(deadline_);
  report();
  deadline_ = hangs_.expect_by(awake_time() + patience_);
}

}  // namespace corella::cli
