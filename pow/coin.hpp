#pragma once

#include <cstdint>
#include <string_view>

#include "pow/graph.hpp"
#include "pow/pre_pow.hpp"

// What differs between the chains that use Cuckatoo.
namespace corella {

enum class Coin : std::uint8_t { grin, mwc, epic, unknown };

[[nodiscard]] Coin coin_of(const HeaderFields& header);
[[nodiscard]] std::string_view name_of(Coin coin);

// The graph size to mine on its chain.
[[nodiscard]] unsigned edge_bits_of(Coin coin);
// Whether its chain has phased this size out.
[[nodiscard]] bool is_worthless(Coin coin, unsigned edge_bits);

// The scales at which difficulty_of() judges a block, and a share.
[[nodiscard]] std::uint64_t block_scale(const HeaderFields& header, unsigned edge_bits);
[[nodiscard]] std::uint64_t share_scale(const HeaderFields& header, unsigned edge_bits);

// The hash of a proof, as the coin's chain takes it.
[[nodiscard]] Hash proof_hash(Coin coin, const Proof& proof, unsigned edge_bits);

}  // namespace corella
