#include "comms/socks5.hpp"

#include <array>
#include <boost/asio/ip/address.hpp>

#include "support/error.hpp"

namespace corella {
namespace {

constexpr char kSocksVersion = 5;
constexpr char kNoLogin = 0;
constexpr char kConnect = 1;
enum AddressType : char { kIpv4 = 1, kName = 3, kIpv6 = 4 };

constexpr std::size_t kLongestName = 255;
constexpr std::size_t kPortBytes = 2;
// The version, the status, a spare byte, the type of an address, and its first byte.
constexpr std::size_t kAnswerBytes = 5;

std::string encoded_host(const std::string& host) {
  const auto text_of = [](const auto& bytes) { return std::string(bytes.begin(), bytes.end()); };
  boost::system::error_code is_name;
  const auto address = boost::asio::ip::make_address(host, is_name);
  if (!is_name && address.is_v4()) return char{kIpv4} + text_of(address.to_v4().to_bytes());
  if (!is_name) return char{kIpv6} + text_of(address.to_v6().to_bytes());
  if (host.size() > kLongestName)
    throw Error{Fault::network, "cannot take so long a name. Check --pool"};
  return std::string{kName, static_cast<char>(host.size())} + host;
}

std::string_view meaning_of(unsigned char status) {
  static constexpr std::array kMeanings{"a general failure",
                                        "its rules forbid it",
                                        "the network is unreachable",
                                        "the host is unknown or unreachable",
                                        "the pool refused the connection",
                                        "it timed out"};
  return status <= kMeanings.size() ? kMeanings.at(status - 1U) : "it does not support this";
}

}  // namespace

Socks5Handshake::Step Socks5Handshake::first_step() { return {{kSocksVersion, 1, kNoLogin}, 2}; }

Socks5Handshake::Step Socks5Handshake::step_after(std::string_view reply) {
  if (++replies_ > 2) return {};
  const auto byte = [&](std::size_t index) { return static_cast<unsigned char>(reply.at(index)); };
  if (byte(0) != kSocksVersion)
    throw Error{Fault::network, "does not speak SOCKS5. Check the port of --socks5"};
  if (replies_ == 1) {
    if (byte(1) != kNoLogin)
      throw Error{Fault::network, "wants a login, which Corella cannot give. Use one without"};
    return {std::string{kSocksVersion, kConnect, 0} + encoded_host(target_.host) +
                static_cast<char>(target_.port >> 8) + static_cast<char>(target_.port),
            kAnswerBytes};
  }
  if (byte(1) != 0) {
    throw Error{Fault::network, "cannot reach the pool: {}. Check the pool's address",
                meaning_of(byte(1))};
  }
  if (byte(3) == kName) return {{}, byte(4) + kPortBytes};
  if (byte(3) == kIpv4) return {{}, 4 - 1 + kPortBytes};
  if (byte(3) == kIpv6) return {{}, 16 - 1 + kPortBytes};
  throw Error{Fault::network, "gave a reply that is not SOCKS5. Check the port of --socks5"};
}

}  // namespace corella
