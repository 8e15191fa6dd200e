#pragma once

#include <string_view>

#include "config/setting.hpp"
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

// --algo, --coin and --edge-bits, which must agree.
struct AlgorithmChoice {
  void declare(SettingTable& table);
  void declare_proof_size(SettingTable& table);

  [[nodiscard]] Algorithm chosen() const { return named.value_or(Algorithm{}); }
  [[nodiscard]] Puzzle puzzle() const { return chosen().puzzle; }

  std::optional<Algorithm> named;
  unsigned proof_size = Puzzle{}.proof_size;
};

}  // namespace corella
