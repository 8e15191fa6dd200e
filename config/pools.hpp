#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/address.hpp"

namespace corella {

struct PoolSettings : Destination {
  std::string user;
  std::string password;

  bool operator==(const PoolSettings&) const = default;
};

// The pool flags as they were repeated. Each but the pools has one value for all pools, or one
// each.
struct PoolFlags {
  std::vector<std::string> pools;
  std::vector<std::string> users;
  std::vector<std::string> passwords;
  std::vector<std::string> tls;
  std::vector<std::string> fingerprints;
  std::vector<std::string> servers;  // GMiner's word for `pools`
  std::vector<std::string> ports;
  std::vector<std::string> certificate_checks;
  std::optional<Address> proxy;
  std::size_t pools_before_password = 0;
};

// In order of preference. Throws a usage Error.
[[nodiscard]] std::vector<PoolSettings> parse_pools(PoolFlags flags);

// `meant` is what stands beside the passwords, which may name no pool or no login. Throws a usage
// Error if one of them would go to another login than there, or with less protection.
void refuse_diverted_password(PoolFlags meant, const std::vector<PoolSettings>& pools);

// Whether a pool's address lacks its port, which --port must then give.
[[nodiscard]] bool lacks_port(std::string_view pool);

// A certificate's SHA-256, or nothing for "none". Throws a usage Error.
[[nodiscard]] std::optional<Bytes> parse_fingerprint(std::string text);

// With its scheme, and never its login.
[[nodiscard]] std::string to_string(const PoolSettings& pool);

}  // namespace corella
