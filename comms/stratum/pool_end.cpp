#include "comms/stratum/pool_end.hpp"

#include <bit>

#include "comms/stratum/dialect.hpp"
#include "config/values.hpp"
#include "support/overloaded.hpp"

namespace corella::stratum {
namespace {

using json_line::dump;
using json_line::member;
using json_line::number;
using json_line::text;

constexpr const char* kSession = "1";

std::optional<Share> grin_share_in(const Json& params) {
  const auto height = number(params, "height");
  const auto job_id = number(params, "job_id");
  const auto edge_bits = number(params, "edge_bits");
  const auto nonce = number(params, "nonce");
  const auto proof = json_line::proof(params, "pow");
  if (!height || !job_id || !edge_bits || *edge_bits > UINT32_MAX || !nonce || !proof)
    return std::nullopt;
  return Share{*height, std::to_string(*job_id), static_cast<std::uint8_t>(*edge_bits), *nonce,
               *proof};
}

std::optional<Share> epic_share_in(Json params) {
  const Json pair = member(member(params, "pow"), "Cuckoo");
  if (!pair.is_array() || pair.size() != 2) return std::nullopt;
  params.update({{"edge_bits", pair[0]}, {"pow", pair[1]}});
  return grin_share_in(params);
}

// It tells neither the height nor the graph's size.
std::optional<Share> tari_share_in(const Json& params) {
  const auto digits = text(params, "nonce").value_or("");
  const auto nonce = to_integer(digits, 16);
  const auto job_id = text(params, "job_id");
  const auto proof = json_line::proof(params, "pow");
  const auto hash = from_hex(text(params, "result").value_or(""));
  if (text(params, "id") != kSession || !job_id || !nonce || digits.size() != 16 || !proof ||
      !hash || hash->size() != sizeof(Hash))
    return std::nullopt;
  Share share{.job_id = *job_id, .nonce = *nonce, .proof = *proof};
  std::ranges::copy(*hash, share.hash.begin());
  return share;
}

Json json_of(const Job& job) {
  const auto difficulty =
      job.difficulty < 0x1p64 ? static_cast<std::uint64_t>(job.difficulty) : UINT64_MAX;
  if (job.coin == Coin::tari) {
    const auto target = std::bit_cast<std::array<std::uint8_t, 8>>(UINT64_MAX / difficulty);
    return {{"algo", "cuckaroo"}, {"blob", to_hex(job.pre_pow)}, {"height", job.height},
            {"job_id", job.id},   {"target", to_hex(target)},    {"xn", to_hex(job.nonce_prefix)}};
  }
  Json members{{"difficulty", difficulty},
               {"height", job.height},
               {"job_id", Json::parse(job.id)},
               {"pre_pow", to_hex(job.pre_pow)}};
  if (job.coin != Coin::epic) return members;
  const auto for_cuckoo = [](std::uint64_t value) {
    return Json::array({Json::array({"cuckoo", value})});
  };
  members.update({{"algorithm", "cuckoo"},
                  {"epochs", Json::array()},
                  {"difficulty", for_cuckoo(difficulty)},
                  {"block_difficulty", for_cuckoo(job.network_difficulty.value_or(0))}});
  return members;
}

}  // namespace

std::optional<Call> read_call(Coin coin, std::string_view line) {
  const auto message = json_line::parse_object(line);
  if (!message) return std::nullopt;
  const auto method = text(*message, "method");
  const bool id_fits =
      text(*message, "id") || number(*message, "id").value_or(UINT64_MAX) <= UINT32_MAX;
  if (!method || !id_fits || !text(*message, "jsonrpc")) return std::nullopt;
  const Json& params = member(*message, "params");
  const bool whole_login = text(params, "pass") && text(params, "agent");
  Call call{dump(member(*message, "id")), *method,
            whole_login ? text(params, "login") : std::nullopt};
  if (coin == Coin::tari) {
    call.share = tari_share_in(params);
  } else {
    call.share = coin == Coin::epic ? epic_share_in(params) : grin_share_in(params);
  }
  return call;
}

std::string answer_line(Coin coin, const Call& call, const Answer& answer) {
  const bool is_tari = coin == Coin::tari;
  Json reply{
      {"id", Json::parse(call.id)}, {"jsonrpc", "2.0"}, {"result", nullptr}, {"error", nullptr}};
  if (!is_tari) reply["method"] = call.method;
  Json& result = reply["result"];
  std::visit(Overloaded{
                 [&](const Done& done) {
                   result = done.block ? "blockfound - " + to_hex(*done.block) : "ok";
                   if (is_tari) result = {{"status", call.share ? "OK" : "KEEPALIVED"}};
                 },
                 [&](const Job& job) {
                   result = json_of(job);
                   if (is_tari) result = {{"id", kSession}, {"job", result}, {"status", "OK"}};
                 },
                 [&](const Status& status) {
                   result = {{"id", status.worker},
                             {"height", status.height},
                             {"difficulty", status.difficulty},
                             {"accepted", status.accepted},
                             {"rejected", status.rejected},
                             {"stale", status.stale}};
                 },
                 [&](ErrorCode code) {
                   reply["error"] = {{"code", is_tari ? -1 : static_cast<int>(code)},
                                     {"message", words_for(coin, code)}};
                 },
             },
             answer);
  return dump(reply);
}

std::string job_line(const Job& job) {
  Json push{{"jsonrpc", "2.0"}, {"method", "job"}, {"params", json_of(job)}};
  if (job.coin != Coin::tari) push["id"] = "Stratum";
  return dump(push);
}

std::string_view words_for(Coin coin, ErrorCode code) {
  const bool is_tari = coin == Coin::tari;
  switch (code) {
    case ErrorCode::login_first:
      return "Unauthenticated";
    case ErrorCode::low_difficulty:
      return is_tari ? "Low difficulty share" : "Share rejected due to low difficulty";
    case ErrorCode::invalid_solution:
      return is_tari ? "Invalid Nonce" : "Failed to validate solution";
    case ErrorCode::too_late:
      return is_tari ? "Block outdated" : "Solution submitted too late";
    case ErrorCode::duplicate:
      return "Duplicate share";
    case ErrorCode::no_such_method:
      return "Method not found";
    default:
      return "Invalid Request";
  }
}

}  // namespace corella::stratum
