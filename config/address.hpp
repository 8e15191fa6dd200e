#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "support/text.hpp"

namespace corella {

struct Address {
  std::string host;  // a name, or an IPv4 or IPv6 address without brackets
  std::uint16_t port = 0;

  bool operator==(const Address&) const = default;
};

// How to reach a server.
struct Destination {
  Address address;
  bool tls = false;
  // The SHA-256 of the certificate to accept, in place of checking its issuer and name.
  std::optional<Bytes> fingerprint;
  bool checks_certificate = true;
  std::optional<Address> proxy;  // of SOCKS5; nothing else is then looked up or dialled

  bool operator==(const Destination&) const = default;
};

struct PoolAddress {
  Address address;
  std::optional<bool> tls;  // what its scheme says, if it has one
};

[[nodiscard]] std::uint16_t parse_port(std::string_view setting, std::string_view text,
                                       std::uint16_t least = 1);

// HOST:PORT or [IPV6]:PORT. Only a listener may have port 0, for any free port.
[[nodiscard]] Address parse_address(std::string_view setting, std::string_view text,
                                    std::uint16_t least_port = 1);

// The same, after an optional scheme such as stratum+tcp:// or stratum+ssl://.
[[nodiscard]] PoolAddress parse_pool_address(std::string_view text);

// HOST:PORT, after an optional socks5:// or socks5h://.
[[nodiscard]] Address parse_proxy_address(std::string_view text);

// A name or an IP address alone. Throws a usage Error.
[[nodiscard]] std::string parse_host(std::string_view setting, std::string_view text);

// By its name or its number alone, with no lookup.
[[nodiscard]] bool is_loopback(const std::string& host);
// On this machine, or on a network that is not the Internet.
[[nodiscard]] bool is_private(const std::string& host);

[[nodiscard]] std::string to_string(const Address& address);

}  // namespace corella
