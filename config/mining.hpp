#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "config/address.hpp"
#include "config/cards.hpp"
#include "config/device_choice.hpp"
#include "platform/child_process.hpp"
#include "pow/chain.hpp"
#include "support/clock.hpp"
#include "support/text.hpp"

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

// Whether a pool's address lacks its port, which --port must then give.
[[nodiscard]] bool lacks_port(std::string_view pool);

// A certificate's SHA-256, or nothing for "none". Throws a usage Error.
[[nodiscard]] std::optional<Bytes> parse_fingerprint(std::string text);

// With its scheme, and never its login.
[[nodiscard]] std::string to_string(const PoolSettings& pool);

// The sizes of --demo. Either gives a share every few seconds.
inline constexpr unsigned kDemoEdgeBitsOnGpus = 29;
inline constexpr unsigned kDemoEdgeBitsOnCpus = 18;

// What decides the graph's size.
enum class Sizing : std::uint8_t { by_user, by_chain, by_devices };

struct MiningSettings {
  // Whether a pool of this family can be mined on, and with what.
  [[nodiscard]] bool may_mine(Family family) const;
  [[nodiscard]] Puzzle puzzle_on(const Chain& chain) const;

  std::vector<PoolSettings> pools;
  std::optional<Duration> max_latency;
  std::vector<DeviceChoice> devices;  // none: every GPU
  // These narrow a choice of GPUs that names no back end:
  std::string vendor;  // "amd" or "nvidia"; empty for any
  bool uses_cuda = true;
  bool uses_opencl = true;
  Puzzle puzzle;
  Sizing sizing = Sizing::by_user;
  bool cpu_fallback = false;  // the CPU will do where there is no GPU
  std::uint64_t start_nonce = 0;
  std::vector<CardSettings> cards{CardSettings{}};  // one for all, or one for each worker
  Duration timeout = std::chrono::seconds{15};  // the unit of every deadline on pools and workers
  platform::Command worker_command;             // less its device and master
};

}  // namespace corella
