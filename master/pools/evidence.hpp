#pragma once

#include <algorithm>

#include "support/clock.hpp"

// What PoolPolicy keeps its evidence in.
namespace corella {

// A wait that doubles each time, unless the last was long ago.
class Bench {
 public:
  void begin(Time now, Duration timeout) {
    const Duration longest = 240 * timeout;
    wait_ = std::clamp(now - began_ > 2 * longest ? Duration{} : 2 * wait_, 20 * timeout, longest);
    began_ = now;
    ends_ = now + wait_;
  }
  void hold_until(Time end) { ends_ = std::max(ends_, end); }
  void release() { ends_ = {}; }
  [[nodiscard]] Duration left(Time now) const { return std::max(Duration{}, ends_ - now); }

 private:
  Duration wait_{};
  Time began_;
  Time ends_;
};

// A cumulative sum of losses, which successes wear away. With one trial in ten lost by chance, it
// reaches its limit once in 10^11.
class Suspicion {
 public:
  static constexpr int kLimit = 60;
  static constexpr int kGraveLoss = 12;  // which an honest pool next to never causes
  static constexpr int kLoss = 5;
  static constexpr int kSuccess = -5;

  // Returns whether this benches the pool.
  bool note(int weight, Time now, Duration timeout) {
    const bool is_benched = bench_.left(now) > Duration{};
    // After the bench it is on trial, one grave loss from the next.
    if (sum_ == kLimit && !is_benched) sum_ -= kGraveLoss;
    sum_ = std::clamp(sum_ + weight, 0, kLimit);
    if (is_raised_ && sum_ <= kLimit + (3 * kSuccess)) {
      is_raised_ = false;
      bench_.release();
    }
    if (sum_ < kLimit || is_benched) return false;
    is_raised_ = true;
    bench_.begin(now, timeout);
    return true;
  }
  // From the bench until some successes.
  [[nodiscard]] bool is_raised() const { return is_raised_; }
  [[nodiscard]] Duration left_on_bench(Time now) const { return bench_.left(now); }

 private:
  int sum_ = 0;
  bool is_raised_ = false;
  Bench bench_;
};

// Whether a pool takes shares of some doubtful kind. Until it has taken one, they go one at a time,
// and the first that it refuses is the last.
class Habit {
 public:
  [[nodiscard]] bool is_known() const { return credit_ > 1; }
  [[nodiscard]] bool is_refuted() const { return credit_ == 0; }
  [[nodiscard]] bool may_be_tried() const { return is_known() || (credit_ == 1 && !is_awaited_); }
  void note_trial() { is_awaited_ = true; }
  // 1 if it took the share, -1 if it refused it, and 0 if its answer shows nothing.
  void note_answer(int evidence) {
    is_awaited_ = false;
    credit_ = std::clamp(credit_ + evidence, 0, kMostCredit);
  }

 private:
  static constexpr int kMostCredit = 16;

  int credit_ = 1;
  bool is_awaited_ = false;
};

}  // namespace corella
