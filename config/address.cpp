#include "config/address.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "config/values.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

bool is_numeric(std::string_view host) {
  return host.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace

std::uint16_t parse_port(std::string_view setting, std::string_view text, std::uint16_t least) {
  return static_cast<std::uint16_t>(parse_integer(setting, text, least, UINT16_MAX));
}

Address parse_address(std::string_view setting, std::string_view text, std::uint16_t least_port) {
  const auto lower = lower_case(trimmed(text));
  const auto colon = lower.rfind(':');
  auto host = std::string_view{lower}.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  const std::string_view punctuation = bracketed ? ".:%" : ".-_";
  const bool well_formed = std::ranges::all_of(host, [&](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 ||
           punctuation.find(c) != std::string_view::npos;
  });
  const bool has_port = colon != std::string::npos && to_integer(trimmed(lower.substr(colon + 1)));
  if (!has_port || host.empty() || !well_formed) {
    // The text is not repeated, since it may hold a password.
    throw Error{Fault::usage,
                "{}: that is not an address. Write HOST:PORT, or [ADDRESS]:PORT for IPv6, with no "
                "login in it.",
                setting};
  }
  return {std::string{host},
          parse_port(formatted("{} port", setting), lower.substr(colon + 1), least_port)};
}

PoolAddress parse_pool_address(std::string_view text) {
  text = trimmed(text);
  if (text.ends_with('/')) text.remove_suffix(1);
  const auto scheme_end = text.find("://");
  if (scheme_end == std::string_view::npos) return {parse_address("--pool", text), std::nullopt};
  auto scheme = lower_case(text.substr(0, scheme_end));
  if (scheme.starts_with("stratum+")) scheme.erase(0, scheme.find('+') + 1);
  const bool tls = scheme == "ssl" || scheme == "tls";
  if (!tls && scheme != "tcp" && scheme != "stratum") {
    throw Error{Fault::usage, "--pool: {}:// is not stratum. Use stratum+tcp:// or stratum+ssl://.",
                text.substr(0, scheme_end)};
  }
  return {parse_address("--pool", text.substr(scheme_end + 3)), tls};
}

std::string parse_host(std::string_view setting, std::string_view text) {
  const std::string host{trimmed(text)};
  const bool needs_brackets = std::ranges::count(host, ':') > 1 && !host.starts_with('[');
  try {
    return parse_address(setting, needs_brackets ? "[" + host + "]:1" : host + ":1").host;
  } catch (const Error&) {
    throw Error{Fault::usage, "{}: give a host's name or IP address, without a port.", setting};
  }
}

Address parse_proxy_address(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view scheme : {"socks5://", "socks5h://"}) {
    if (lower_case(text).starts_with(scheme)) text.remove_prefix(scheme.size());
  }
  return parse_address("--socks5", text);
}

bool is_loopback(const std::string& host) {
  return host == "localhost" || host == "::1" || (host.starts_with("127.") && is_numeric(host));
}

bool is_private(const std::string& host) {
  const auto parts = split(host, ".");
  if (is_loopback(host) || parts.empty()) return true;
  if (host.find(':') != std::string::npos)
    return host.starts_with("fc") || host.starts_with("fd") || host.starts_with("fe80");
  if (!is_numeric(host)) {
    constexpr std::array kDomains{"local", "localhost", "localdomain", "lan",
                                  "home",  "internal",  "arpa",        "test"};
    return parts.size() == 1 || std::ranges::count(kDomains, parts.back()) > 0;
  }
  const auto second = to_integer(parts.size() == 4 ? parts[1] : "").value_or(0);
  return parts[0] == "10" || (parts[0] == "172" && second / 16 == 1) ||
         (parts[0] == "100" && second / 64 == 1) || host.starts_with("192.168.") ||
         host.starts_with("169.254.") || host == "0.0.0.0";
}

std::string to_string(const Address& address) {
  const bool ipv6 = address.host.find(':') != std::string::npos;
  return formatted("{}{}{}:{}", ipv6 ? "[" : "", address.host, ipv6 ? "]" : "", address.port);
}

}  // namespace corella
