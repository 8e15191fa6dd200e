#pragma once

#include <cstdint>
#include <vector>

#include "pow/graph.hpp"

namespace corella {

// A count exceeds its mean by this many standard deviations with a probability near 1e-13.
inline constexpr double kDeviations = 7.5;

// Room for a count with this mean and variance. `clustering` is how many come and go together.
[[nodiscard]] double room_for(double mean, double variance, double clustering = 1);

// The same, exactly, for a small Poisson count that is drawn some 10^8 times in each graph.
[[nodiscard]] std::uint32_t room_for_batch(double mean);

// How many edges a random graph has left, and how much room they need.
class Survival {
 public:
  Survival() = default;
  // In each of the first `blurred_rounds`, a share `blurred` of the nodes is taken for one with
  // another node.
  explicit Survival(unsigned edge_bits, unsigned blurred_rounds = 0, double blurred = 0);

  [[nodiscard]] double mean_after(unsigned rounds) const;
  // The standard deviation of that count, from graph to graph.
  [[nodiscard]] double deviation_after(unsigned rounds) const;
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

struct Rounds {
  unsigned count = 0;
  bool is_fixed = false;  // by the user, so that neither the screen nor peeling may stand in

  bool operator==(const Rounds&) const = default;
};

// So many as leave the CPU a small share of the work, unless `fixed` is not 0.
[[nodiscard]] Rounds rounds_for(unsigned edge_bits, unsigned fixed);

}  // namespace corella
