#pragma once

#include <cstdint>
#include <vector>

#include "trimmer/trimmer.hpp"

namespace corella {

// A count exceeds its mean by this many standard deviations with a probability near 1e-13.
inline constexpr double kDeviations = 7.5;

// Room for a count with this mean and variance. `clustering` is how many come and go together.
[[nodiscard]] double room_for(double mean, double variance, double clustering = 1);

// How many edges a random graph has left, and how much room they need.
class Survival {
 public:
  Survival() = default;
  // In each of the first `leaky_rounds`, a share `leak` of the edges lives on unjudged.
  explicit Survival(unsigned edge_bits, unsigned leaky_rounds = 0, double leak = 0);

  [[nodiscard]] double mean_after(unsigned rounds) const;
  // The mean number of edges at a node of the next round's side, had that side never been trimmed.
  [[nodiscard]] double degree_after(unsigned rounds) const;
  // The mean number of paths of two edges that meet on the next round's side.
  [[nodiscard]] double joins_after(unsigned rounds) const;
  // The fewest rounds whose mean is below `edges`; 0 if that is 0.
  [[nodiscard]] unsigned rounds_to_leave(double edges) const;
  // Room for one bucket's share of the edges, among `buckets`.
  [[nodiscard]] std::uint32_t room_after(unsigned rounds, std::uint64_t buckets,
                                         double clustering = 1) const;

  bool operator==(const Survival&) const = default;

 private:
  std::vector<double> means_;  // by the number of rounds
};

// Rounds that leave the CPU a small share of the work. `fixed` rounds, if not 0, leave no choice.
[[nodiscard]] RoundRange rounds_for(unsigned edge_bits, unsigned fixed);

}  // namespace corella
