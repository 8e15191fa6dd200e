#include "pow/keys.hpp"

#include <bit>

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
  for (int shift = 56; shift >= 0; shift -= 8) {
    message.push_back(static_cast<std::uint8_t>(nonce >> shift));
  }
  return keys_of(message);
}

Keys test_keys(std::span<const std::uint8_t> header, std::uint32_t nonce) {
  Bytes message{header.begin(), header.end()};
  message.resize(kTestHeaderBytes - sizeof nonce);
  for (int shift = 0; shift < 32; shift += 8) {
    message.push_back(static_cast<std::uint8_t>(nonce >> shift));
  }
  return keys_of(message);
}

}  // namespace corella
