#include "trimmer/survival.hpp"

#include <algorithm>
#include <cmath>

namespace corella {

double expected_edges(unsigned edge_bits, unsigned rounds) {
  // An edge lives while each of its ends leads on for enough steps. A node's partner has a Poisson
  // number of edges, so an end leads on for k + 1 steps with probability 1 - exp(-p(k)).
  double longer = 1;
  double shorter = 1;
  for (unsigned round = 0; round < rounds; ++round) {
    shorter = longer;
    longer = -std::expm1(-longer);
  }
  return static_cast<double>(edge_count(edge_bits)) * longer * shorter;
}

unsigned rounds_to_leave(unsigned edge_bits, double edges) {
  unsigned rounds = 0;
  while (edges > 0 && expected_edges(edge_bits, rounds) >= edges) ++rounds;
  return rounds;
}

std::uint32_t room_for(unsigned edge_bits, unsigned rounds, std::uint64_t buckets,
                       double clustering) {
  constexpr double kDeviations = 7.5;
  const auto edges = static_cast<double>(edge_count(edge_bits));
  // Survivors come in trees of about rounds^2 edges, so the whole graph's count varies too.
  const double whole_graph_spread = 0.5 * std::sqrt(std::pow(rounds, 3) / edges);
  const double mean = std::min(edges, expected_edges(edge_bits, rounds) *
                                          (1 + (kDeviations * whole_graph_spread))) /
                      static_cast<double>(buckets);
  const double skew = clustering * kDeviations * kDeviations / 3;
  const double room = mean + (kDeviations * std::sqrt(clustering * mean)) + skew;
  return static_cast<std::uint32_t>(std::ceil(std::min({room, edges, 0x1p32 - 1})));
}

RoundRange rounds_for(unsigned edge_bits, unsigned fixed) {
  if (fixed != 0) return {fixed, fixed, fixed};
  // Late in trimming about 4 / rounds^2 of the edges are left: aim at 8192, or 65,000 of C32's.
  const double rounds = 2 * std::sqrt(static_cast<double>(edge_count(edge_bits)) / 8192);
  const auto usual = static_cast<unsigned>(std::clamp(rounds, 24.0, 512.0));
  return {usual * 2 / 3, usual, usual * 4};
}

}  // namespace corella
