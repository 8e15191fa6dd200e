#include "pow/keys.hpp"

#include <algorithm>
#include <bit>
#include <boost/endian/conversion.hpp>

#include "support/hash.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

Keys keys_of(const Bytes& message) {
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<Keys>(blake2b(message));
}

}  // namespace

Keys grin_keys(std::span<const std::uint8_t> pre_pow, std::uint64_t nonce) {
  Bytes message{pre_pow.begin(), pre_pow.end()};
  message.resize(pre_pow.size() + sizeof nonce);
  boost::endian::store_big_u64(&message[pre_pow.size()], nonce);
  return keys_of(message);
}

Keys tari_keys(std::span<const std::uint8_t> mining_hash, std::uint64_t nonce) {
  Bytes message(sizeof nonce + mining_hash.size());
  boost::endian::store_big_u64(message.data(), nonce);
  std::ranges::copy(mining_hash, message.begin() + sizeof nonce);
  return keys_of(message);
}

Keys test_keys(std::span<const std::uint8_t> header, std::uint32_t nonce) {
  Bytes message{header.begin(), header.end()};
  message.resize(kTestHeaderBytes);
  boost::endian::store_little_u32(&message[kTestHeaderBytes - sizeof nonce], nonce);
  return keys_of(message);
}

Keys default_keys(Family family, std::uint64_t nonce) {
  return family == Family::cuckaroo ? tari_keys(Bytes(kMiningHashBytes), nonce)
                                    : test_keys({}, static_cast<std::uint32_t>(nonce));
}

}  // namespace corella
