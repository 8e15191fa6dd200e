#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "pow/graph.hpp"
#include "pow/pre_pow.hpp"
#include "support/clock.hpp"

namespace corella {

enum class Coin : std::uint8_t { grin, mwc, epic, tari, unknown };

// All that differs between coins, in one row for each.
struct Chain {
  Coin coin;
  std::string_view name;
  std::string_view ticker;
  Puzzle puzzle;
  Duration block_time;         // on average, whichever algorithm makes the block
  Duration puzzle_block_time;  // between the blocks that this puzzle makes
  double (*reward_at)(std::uint64_t height) = nullptr;  // in whole coins, less the fees
  Hash (*proof_hash)(const Proof& proof, unsigned edge_bits);
  std::uint64_t (*difficulty_of)(const Hash& hash, std::uint64_t scale);
  // What a proof's difficulty is multiplied by when it is judged as a block.
  std::uint64_t (*weight_of)(const HeaderFields& header, unsigned edge_bits);
  bool weighs_shares = false;  // too
  // Why an account that is written like one of this chain's addresses is none.
  std::optional<std::string> (*fault_in_address)(std::string_view account) = nullptr;

  // Whether graphs of this size can make no block here. Sizes for tests are left alone.
  [[nodiscard]] bool has_no_use_for(const Puzzle& mined) const;
  [[nodiscard]] std::uint64_t share_scale(const HeaderFields& header, unsigned edge_bits) const;
};

// An unknown coin has Grin's rules.
[[nodiscard]] const Chain& chain_of(Coin coin);
[[nodiscard]] std::span<const Chain> known_chains();

// Grin's or MWC's, if all that a header and its job show agrees with that.
[[nodiscard]] Coin coin_of(const HeaderFields& header, std::uint64_t job_height);

}  // namespace corella
