#pragma once

#include <optional>

namespace corella {

// What the owner tells Corella, which asks nobody. The first two are of the main pool's coin.
struct Prices {
  std::optional<double> network_graphs_per_second;
  std::optional<double> of_coin;
  std::optional<double> of_kwh;
};

}  // namespace corella
