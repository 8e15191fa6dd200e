#include "support/detached_thread.hpp"

#include <gtest/gtest.h>

#include <future>
#include <vector>

namespace corella::test {
namespace {

// With a bare std::thread::detach in place of run_detached, this crashes under Wine.
TEST(DetachedThread, KeepsItsIdentityAmongOthersThatEndAtOnce) {
  constexpr int kLastingThreads = 300;
  std::promise<void> release;
  const auto released = release.get_future().share();
  std::vector<std::future<bool>> kept_identity;
  kept_identity.reserve(kLastingThreads);
  for (int started = 0; started < kLastingThreads; ++started) {
    run_detached([] {});
    std::packaged_task<bool()> lasting{[released] {
      const auto identity = std::this_thread::get_id();
      released.wait();
      return identity != std::thread::id{} && identity == std::this_thread::get_id();
    }};
    kept_identity.push_back(lasting.get_future());
    run_detached(std::move(lasting));
  }
  release.set_value();
  for (auto& kept : kept_identity) EXPECT_TRUE(kept.get());
}

}  // namespace
}  // namespace corella::test
