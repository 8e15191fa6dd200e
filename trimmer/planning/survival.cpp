#include "trimmer/planning/survival.hpp"

#include <algorithm>
#include <cmath>

namespace corella {
namespace {

constexpr unsigned kMostModelledRounds = 2048;  // later ones are taken to leave as many edges

}  // namespace

double room_for(double mean, double variance, double clustering) {
  const double skew = clustering * kDeviations * kDeviations / 3;
  return mean + (kDeviations * std::sqrt(variance)) + skew;
}

std::uint32_t room_for_batch(double mean) {
  constexpr double kNegligible = 1e-16;
  std::uint32_t count = 0;
  for (double log_chance = -mean; count < mean || log_chance > std::log(kNegligible);) {
    log_chance += std::log(mean / ++count);
  }
  return count - 1;
}

Survival::Survival(unsigned edge_bits, unsigned blurred_rounds, double blurred)
    : means_{static_cast<double>(edge_count(edge_bits))} {
  // An edge lives while each of its ends leads on for enough steps. An end meets a Poisson
  // number of edges, so an end leads on for k + 1 steps with probability 1 - exp(-p(k)).
  double longer = 1;
  for (unsigned round = 1; round <= kMostModelledRounds; ++round) {
    const double shorter = longer;
    longer = 1 - std::lerp(std::exp(-shorter), std::exp(-2 * shorter),
                           round <= blurred_rounds ? blurred : 0);
    means_.push_back(means_[0] * longer * shorter);
  }
}

double Survival::mean_after(unsigned rounds) const {
  return means_[std::min(rounds, kMostModelledRounds)];
}

// Fitted to simulated graphs. Cuckaroo's vary a little less.
double Survival::deviation_after(unsigned rounds) const {
  return mean_after(rounds) * 0.72 * std::sqrt(std::pow(rounds + 0.6, 3) / means_[0]);
}

double Survival::degree_after(unsigned rounds) const {
  double leads_on = 1;
  for (unsigned round = 1; round <= rounds; ++round)
    leads_on = mean_after(round) / means_[0] / leads_on;
  return leads_on;
}

double Survival::joins_after(unsigned rounds) const {
  return means_[0] / 2 * std::pow(degree_after(rounds), 2);
}

unsigned Survival::rounds_to_leave(double edges) const {
  if (edges <= 0) return 0;
  const auto fewer =
      std::ranges::partition_point(means_, [&](double mean) { return mean >= edges; });
  return static_cast<unsigned>(fewer - means_.begin());
}

std::uint32_t Survival::room_after(unsigned rounds, std::uint64_t buckets,
                                   double clustering) const {
  const double edges = means_[0];
  // Survivors come in trees of about rounds^2 edges, so the whole graph's count varies too.
  const double whole_graph_spread = 0.5 * std::sqrt(std::pow(rounds, 3) / edges);
  const double mean =
      std::min(edges, mean_after(rounds) * (1 + (kDeviations * whole_graph_spread))) /
      static_cast<double>(buckets);
  const double room = room_for(mean, clustering * mean, clustering);
  return static_cast<std::uint32_t>(std::ceil(std::min({room, edges, 0x1p32 - 1})));
}

Rounds rounds_for(unsigned edge_bits, unsigned fixed) {
  if (fixed != 0) return {fixed, true};
  // Late in trimming about 4 / rounds^2 of the edges are left: aim at 8192, or 65,000 of C32's.
  const double rounds = 2 * std::sqrt(static_cast<double>(edge_count(edge_bits)) / 8192);
  return {static_cast<unsigned>(std::clamp(rounds, 24.0, 512.0))};
}

}  // namespace corella
