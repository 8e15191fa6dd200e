#include "config/pools.hpp"

#include <algorithm>
#include <utility>

#include "config/login.hpp"
#include "config/values.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella {
namespace {

constexpr std::size_t kFingerprintBytes = 32;

std::optional<std::string> value_for(std::size_t pool, const PoolFlags& flags,
                                     std::string_view name,
                                     const std::vector<std::string>& values) {
  if (values.empty()) return std::nullopt;
  if (values.size() != 1 && values.size() != flags.pools.size()) {
    throw Error{Fault::usage,
                "{} is given {} times for {} pools. Give it once for all, or once for each.", name,
                values.size(), flags.pools.size()};
  }
  return values[values.size() == 1 ? 0 : pool];
}

void complete_addresses(PoolFlags& flags) {
  if (flags.servers.empty() == flags.pools.empty() && !(flags.ports.empty() && flags.pools.empty()))
    throw Error{Fault::usage, "write either --pool HOST:PORT, or --server HOST --port N."};
  if (flags.pools.empty()) flags.pools = flags.servers;
  const bool has_shared_port =
      flags.ports.size() == 1 && std::ranges::any_of(flags.pools, lacks_port);
  for (std::size_t index = 0; index < flags.pools.size(); ++index) {
    std::string& pool = flags.pools[index];
    if (has_shared_port && !lacks_port(pool)) continue;
    const auto port = value_for(index, flags, "--port", flags.ports);
    if (port.has_value() != lacks_port(pool)) {
      throw Error{Fault::usage, "{}",
                  port ? "a pool has two ports. Write --pool HOST:PORT, or --server HOST --port N."
                       : "a pool has no port. Add --port N, or write HOST:PORT."};
    }
    if (port) pool = formatted("{}:{}", trimmed(pool), trimmed(*port));
  }
}

// Where each pool has a login of its own, a flag given once may be meant for one pool alone.
void place_lone_flags(PoolFlags& flags) {
  if (flags.pools.size() < 2 || flags.users.size() != flags.pools.size()) return;
  const std::size_t before = flags.pools_before_password;
  if (flags.passwords.size() == 1 && before > 0 && before < flags.pools.size()) {
    flags.passwords.resize(flags.pools.size());
    std::swap(flags.passwords.front(), flags.passwords[before - 1]);
  }
  if (flags.tls.size() == 1) {
    log::warning(
        "--tls is given once, and so holds for all {} pools. Repeat it for each if it should not.",
        flags.pools.size());
  }
}

// 2 where the server has shown who it is, 1 for TLS alone, and 0 for none.
int protection_of(const PoolSettings& pool) {
  if (!pool.tls) return 0;
  return pool.checks_certificate || pool.fingerprint ? 2 : 1;
}

// A password that is given once goes only to pools that know the same user, and guard it alike.
void refuse_stray_password(const std::vector<PoolSettings>& pools) {
  for (const PoolSettings& pool : pools) {
    if (!is_secret(pool.password) ||
        (pool.user == pools[0].user && protection_of(pool) == protection_of(pools[0])))
      continue;
    throw Error{
        Fault::usage,
        "--pass is given once, but {} and {} differ in their {}, and both would get it. Give it "
        "once for each pool, and empty for a pool that has none: --pass PASSWORD --pass= on a "
        R"(command line, "pass": ["PASSWORD", ""] in a file, or x in a variable.)",
        to_string(pools[0]), to_string(pool), pool.user == pools[0].user ? "TLS" : "logins"};
  }
}

void refuse_forgotten_login(const std::vector<PoolSettings>& pools) {
  for (const PoolSettings& pool : pools) {
    if (is_private(pool.address.host)) continue;
    throw Error{
        Fault::usage,
        "there is no --user, so {} would pay nobody. Give --user with your address or account. "
        "If that is your own node, write --user= to say so.",
        to_string(pool.address)};
  }
}

}  // namespace

std::vector<PoolSettings> parse_pools(PoolFlags flags) {
  complete_addresses(flags);
  place_lone_flags(flags);
  std::vector<PoolSettings> pools;
  for (std::size_t index = 0; index < flags.pools.size(); ++index) {
    const auto value = [&](std::string_view name, const auto& values) {
      return value_for(index, flags, name, values);
    };
    const auto [address, scheme_tls] = parse_pool_address(flags.pools[index]);
    const auto fingerprint =
        parse_fingerprint(value("--tls-fingerprint", flags.fingerprints).value_or("none"));
    const auto tls_flag = value("--tls", flags.tls);
    const bool tls =
        tls_flag ? parse_switch("--tls", *tls_flag) : scheme_tls.value_or(fingerprint.has_value());
    if (tls != scheme_tls.value_or(tls)) {
      throw Error{Fault::usage, "--tls contradicts the scheme of pool {}. Give only one of them.",
                  to_string(address)};
    }
    if (fingerprint && !tls) {
      throw Error{Fault::usage,
                  "pool {} has a fingerprint but no TLS. Use stratum+ssl://, or repeat "
                  "--tls-fingerprint for "
                  "each pool with none for this one.",
                  to_string(address)};
    }
    const bool checks_certificate = parse_switch(
        "--tls-verify", value("--tls-verify", flags.certificate_checks).value_or("on"));
    if (tls && !checks_certificate && !fingerprint) {
      log::warning(
          "Pool {}: its certificate is not checked, so anyone on the way could pose as it. "
          "--tls-fingerprint is safer.",
          to_string(address));
    }
    pools.push_back({{.address = address,
                      .tls = tls,
                      .fingerprint = fingerprint,
                      .checks_certificate = checks_certificate,
                      .proxy = flags.proxy},
                     parse_login(value("--user", flags.users).value_or("")),
                     value("--pass", flags.passwords).value_or("")});
  }
  if (flags.passwords.size() == 1) refuse_stray_password(pools);
  if (flags.users.empty()) refuse_forgotten_login(pools);
  const auto is_empty = [](const std::string& user) { return trimmed(user).empty(); };
  if (!flags.users.empty() && std::ranges::all_of(flags.users, is_empty))
    log::warning("--user is empty, so no login is sent. Only your own node pays you without one.");
  return pools;
}

void refuse_diverted_password(PoolFlags meant, const std::vector<PoolSettings>& pools) {
  const bool names_login = !meant.users.empty();
  if (!names_login) meant.users = {"anyone"};
  if (meant.pools.empty() && meant.servers.empty()) {
    meant.pools.assign(pools.size(), "anywhere:1");
    meant.ports.clear();
  }
  const auto originals = parse_pools(std::move(meant));
  for (const PoolSettings& pool : pools) {
    const auto is_as_meant = [&](const PoolSettings& original) {
      return original.password == pool.password && (!names_login || original.user == pool.user) &&
             protection_of(original) <= protection_of(pool);
    };
    if (!is_secret(pool.password) || std::ranges::any_of(originals, is_as_meant)) continue;
    throw Error{Fault::usage,
                "{} would get a password that was set for another login, or for a pool with better "
                "TLS. Give --pass for this pool, or --pass= for none.",
                to_string(pool)};
  }
}

bool lacks_port(std::string_view pool) {
  const auto scheme_end = pool.find("://");
  const auto address =
      trimmed(pool.substr(scheme_end == std::string_view::npos ? 0 : scheme_end + 3));
  return address.find(':') == std::string_view::npos || address.ends_with(']');
}

std::optional<Bytes> parse_fingerprint(std::string text) {
  if (lower_case(trimmed(text)) == "none") return std::nullopt;
  std::erase(text, ':');
  auto fingerprint = parse_hex("--tls-fingerprint", text);
  if (fingerprint.size() != kFingerprintBytes) {
    throw Error{Fault::usage,
                "--tls-fingerprint: give the certificate's SHA-256 (64 hex digits), or none."};
  }
  return fingerprint;
}

std::string to_string(const PoolSettings& pool) {
  return formatted("stratum+{}://{}", pool.tls ? "ssl" : "tcp", to_string(pool.address));
}

}  // namespace corella
