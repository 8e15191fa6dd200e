#pragma once

#include "support/clock.hpp"
#include "trimmer/trimmer.hpp"

namespace corella {

// Chooses the number of rounds: more while the cycle finders are too busy, fewer while they idle.
class RoundGovernor {
 public:
  explicit RoundGovernor(RoundRange range)
      : range_{range}, rounds_{static_cast<double>(range.usual)} {}

  [[nodiscard]] unsigned rounds() const { return static_cast<unsigned>(rounds_); }

  // One graph's search took `searching`, and the device delivers a graph every `interval`.
  void searched(Duration searching, Duration interval);
  // A graph had to wait for room in the finders' queue.
  void held_up();

 private:
  void scale(double factor);

  RoundRange range_;
  double rounds_;
};

}  // namespace corella
