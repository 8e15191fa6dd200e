#pragma once

#include <string_view>

#include "pow/chain.hpp"

namespace corella {

struct Algorithm {
  Puzzle puzzle;
  std::optional<Coin> named_coin;

  // The one that was named, or else the first that is mined with such a puzzle.
  [[nodiscard]] Coin coin() const;
};

// C32, CR29, cuckatoo31, grin, tari and the like, however typed. Throws a usage Error.
[[nodiscard]] Algorithm parse_algorithm(std::string_view text);

}  // namespace corella
