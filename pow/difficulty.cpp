#include "pow/difficulty.hpp"

#include <algorithm>
#include <boost/endian/conversion.hpp>
#include <boost/multiprecision/cpp_int.hpp>
#include <limits>

namespace corella {

Bytes pack_proof(const Proof& proof, unsigned edge_bits) {
  Bytes packed(((proof.size() * edge_bits) + 7) / 8);
  for (std::size_t bit = 0; bit < proof.size() * edge_bits; ++bit) {
    const std::uint64_t value = (proof[bit / edge_bits] >> (bit % edge_bits)) & 1;
    packed[bit / 8] |= static_cast<std::uint8_t>(value << (bit % 8));
  }
  return packed;
}

Proof unpack_proof(const Bytes& packed, std::size_t indices, unsigned edge_bits) {
  Proof proof(indices);
  for (std::size_t bit = 0; bit < indices * edge_bits; ++bit)
    proof[bit / edge_bits] |= (std::uint64_t{packed[bit / 8]} >> (bit % 8) & 1)
                              << (bit % edge_bits);
  return proof;
}

std::uint64_t difficulty_of(const Hash& hash, std::uint64_t scale) {
  __extension__ using Wide = unsigned __int128;
  const std::uint64_t leading = boost::endian::load_big_u64(hash.data());
  const Wide difficulty = (Wide{scale} << 64) / std::max<std::uint64_t>(leading, 1);
  return static_cast<std::uint64_t>(
      std::clamp<Wide>(difficulty, 1, std::numeric_limits<std::uint64_t>::max()));
}

std::uint64_t tari_difficulty_of(const Hash& hash) {
  using boost::multiprecision::uint256_t;
  uint256_t number;
  for (const std::uint8_t byte : hash) number = number << 8 | byte;
  constexpr auto kMost = std::numeric_limits<std::uint64_t>::max();
  if (number == 0) return kMost;
  return static_cast<std::uint64_t>(
      std::min<uint256_t>(std::numeric_limits<uint256_t>::max() / number, kMost));
}

std::uint64_t graph_weight(unsigned edge_bits) {
  const unsigned base_bits = std::min(edge_bits, 24U);
  return (std::uint64_t{2} << (edge_bits - base_bits)) * edge_bits;
}

}  // namespace corella
