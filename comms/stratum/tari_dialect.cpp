// The stratum of Tari's pools, which is XMRig's kind.

#include <algorithm>
#include <array>

#include "comms/stratum/dialect.hpp"
#include "pow/keys.hpp"
#include "support/format.hpp"

namespace corella::stratum {
namespace {

using json_line::member;

constexpr std::array<std::string_view, 4> kNamesOfCuckaroo{"cuckaroo", "cuckaroo29", "c29", "cr29"};

std::optional<std::string> other_algorithm_in(const Json& members) {
  const auto name = json_line::text(members, "algo").value_or("");
  if (std::ranges::count(kNamesOfCuckaroo, lower_case(name)) > 0) return std::nullopt;
  if (lower_case(name).starts_with("rx") || members.contains("seed_hash")) return "RandomX";
  if (lower_case(name) == "sha3x") return "SHA3x";
  if (name.empty()) return std::nullopt;
  return formatted("\"{:.20}\"", printable(name));
}

// A target is the largest number of 8 or 4 little-endian bytes, over the difficulty. Pools judge by
// whole difficulties, so a fraction is rounded up.
std::optional<double> difficulty_of_target(const Json& hex) {
  const auto bytes = from_hex(hex.is_string() ? contents_of(hex) : "");
  if (!bytes || (bytes->size() != 4 && bytes->size() != 8)) return std::nullopt;
  std::uint64_t target = 0;
  for (std::size_t place = 0; place < bytes->size(); ++place)
    target |= std::uint64_t{(*bytes)[place]} << 8 * place;
  if (target == 0) return std::nullopt;
  const std::uint64_t largest = UINT64_MAX >> (64 - (8 * bytes->size()));
  const std::uint64_t whole = largest / target;
  const bool has_fraction = largest / whole != target && largest % target > target >> 20;
  return static_cast<double>(has_fraction ? whole + 1 : whole);
}

Message read_tari_job(const Json& members, const Job& last) {
  if (const auto other = other_algorithm_in(members)) {
    return Unusable{formatted(
        "its jobs are for {}, and Corella mines Tari with Cuckaroo. Use the pool's port for C29",
        *other)};
  }
  const auto blob = from_hex(json_line::text(members, "blob").value_or("?"));
  if (!blob) return unreadable("blob");
  if (blob->size() != kMiningHashBytes) {
    return Unusable{
        formatted("its jobs have a blob of {} bytes, where Tari's C29 jobs have {}. Use the pool's "
                  "port for C29",
                  blob->size(), kMiningHashBytes)};
  }
  const Json& target = member(members, "target");
  const bool keeps_target = target.is_null() && !last.pre_pow.empty();
  const auto difficulty = keeps_target ? last.difficulty : difficulty_of_target(target);
  if (!difficulty) return unreadable("target");
  const Json& told_height = member(members, "height");
  const auto height = told_height.is_null() ? last.height : whole_number_in(told_height);
  if (!height) return unreadable("height");
  return completed({.height = *height,
                    .difficulty = *difficulty,
                    .pre_pow = *blob,
                    .coin = Coin::tari,
                    .nonce_prefix = last.nonce_prefix,
                    .has_old_height = told_height.is_null()},
                   members);
}

Json tari_share(const Share& share, const Json& session) {
  return {{"id", session},
          {"job_id", Json::parse(share.job_id)},
          {"nonce", formatted("{:016x}", share.nonce)},
          {"pow", share.proof},
          {"result", to_hex(share.hash)}};
}

}  // namespace

const Dialect& tari_dialect() {
  static constexpr Dialect kDialect{.has_numbers_for_ids = true,
                                    .keepalive_method = "keepalived",
                                    .read_job = read_tari_job,
                                    .share_params = tari_share};
  return kDialect;
}

}  // namespace corella::stratum
