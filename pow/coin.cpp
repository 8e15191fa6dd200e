#include "pow/coin.hpp"

#include <algorithm>
#include <array>

#include "pow/difficulty.hpp"

namespace corella {

Coin coin_of(const HeaderFields& header) {
  if (header.algorithms > 0) return Coin::epic;
  if (header.version == kGrinVersion) return Coin::grin;
  return header.version == kMwcVersion ? Coin::mwc : Coin::unknown;
}

std::string_view name_of(Coin coin) {
  static constexpr std::array kNames{"Grin", "MWC", "Epic Cash", "an unknown coin"};
  return kNames.at(static_cast<std::size_t>(coin));
}

unsigned edge_bits_of(Coin coin) { return coin == Coin::mwc || coin == Coin::epic ? 31 : 32; }

bool is_worthless(Coin coin, unsigned edge_bits) {
  return (coin == Coin::grin || coin == Coin::mwc) && Puzzle{edge_bits}.has_mined_size() &&
         edge_bits != edge_bits_of(coin);
}

std::uint64_t block_scale(const HeaderFields& header, unsigned edge_bits) {
  const Coin coin = coin_of(header);
  if (is_worthless(coin, edge_bits)) return coin == Coin::mwc ? 1 : 0;
  if (coin != Coin::epic) return graph_weight(edge_bits);
  if (edge_bits == edge_bits_of(coin)) return header.secondary_scaling;
  // Epic Cash weighs graphs by their distance from C24, in either direction.
  return (std::uint64_t{2} << (std::max(edge_bits, 24U) - std::min(edge_bits, 24U))) * edge_bits;
}

std::uint64_t share_scale(const HeaderFields& header, unsigned edge_bits) {
  if (coin_of(header) != Coin::epic) return 1;
  return std::max<std::uint64_t>(1, block_scale(header, edge_bits));
}

Hash proof_hash(Coin coin, const Proof& proof, unsigned edge_bits) {
  Bytes packed = pack_proof(proof, edge_bits);
  if (coin == Coin::epic) packed.insert(packed.begin(), 0);  // Cuckoo's number among its algorithms
  return blake2b(packed);
}

}  // namespace corella
