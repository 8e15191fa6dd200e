#include "comms/stratum/dialect.hpp"

#include <cmath>

#include "support/format.hpp"

namespace corella::stratum {
namespace {

constexpr std::size_t kLongestNoncePrefix = 4;

Json unquoted(const Json& value) {
  const bool is_quoted =
      value.is_string() && contents_of(value).find_first_of("[{") == std::string::npos;
  return is_quoted ? Json::parse(contents_of(value), nullptr, false) : value;
}

}  // namespace

std::string contents_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : json_line::dump(value);
}

std::optional<double> amount_in(const Json& value) {
  const Json number = unquoted(value);
  if (!number.is_number() || number < 0 || number.get<double>() > 0x1p64) return std::nullopt;
  return number.get<double>();
}

std::optional<std::uint64_t> whole_number_in(const Json& value) {
  if (const Json number = unquoted(value); number.is_number_unsigned())
    return number.get<std::uint64_t>();
  const double amount = amount_in(value).value_or(0x1p64);
  if (amount >= 0x1p64 || amount != std::floor(amount)) return std::nullopt;
  return static_cast<std::uint64_t>(amount);
}

Unusable unreadable(std::string_view member) {
  return {formatted("it sent a job that lacks a readable {}. Check which coin the port is for",
                    member)};
}

Message completed(Job job, const Json& members) {
  const Json& id = json_line::member(members, "job_id");
  if (!id.is_number_integer() && !id.is_string()) return unreadable("job_id");
  job.id = json_line::dump(id);
  if (const Json& prefix = json_line::member(members, "xn"); !prefix.is_null()) {
    const auto bytes = prefix.is_string() ? from_hex(contents_of(prefix)) : std::nullopt;
    if (!bytes) return unreadable("nonce prefix (xn)");
    job.nonce_prefix = *bytes;
  }
  if (job.nonce_prefix.size() <= kLongestNoncePrefix) return job;
  return Unusable{
      formatted("its jobs fix {} of the nonce's 8 bytes, which leaves too few nonces to mine "
                "with. Use a port or a pool that fixes at most {}",
                job.nonce_prefix.size(), kLongestNoncePrefix)};
}

}  // namespace corella::stratum
