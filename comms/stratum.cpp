#include "comms/stratum.hpp"

#include <cmath>

#include "comms/json_line.hpp"
#include "pow/pre_pow.hpp"
#include "support/format.hpp"
#include "support/overloaded.hpp"

namespace corella::stratum {
namespace {

using json_line::dump;
using json_line::Json;
using json_line::member;
using json_line::number;
using json_line::text;

constexpr std::size_t kLongestNoncePrefix = 4;

std::string contents_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump(value);
}

// Pools also write 1 as 1.0, 1e0 and "1".
std::optional<std::uint64_t> whole_number(const Json& job, const char* name) {
  const auto quoted = text(job, name);
  const bool is_flat = quoted && quoted->find_first_of("[{") == std::string::npos;
  const Json value = is_flat ? Json::parse(*quoted, nullptr, false) : member(job, name);
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  const double amount = value.is_number_float() ? value.get<double>() : -1;
  if (amount < 0 || amount >= 0x1p64 || amount != std::floor(amount)) return std::nullopt;
  return static_cast<std::uint64_t>(amount);
}

ServerMessage parse_job(const Json& job) {
  if (member(job, "difficulty").is_array() || member(job, "block_difficulty").is_array()) {
    return Unusable{
        "it speaks Epic Cash's stratum, which Corella does not. Use a Grin or MWC pool"};
  }
  const auto height = whole_number(job, "height");
  const auto difficulty = whole_number(job, "difficulty");
  const auto pre_pow = from_hex(text(job, "pre_pow").value_or(""));
  const Json& id = member(job, "job_id");
  if (!height || !difficulty || !pre_pow || pre_pow->empty() ||
      !(id.is_number_integer() || id.is_string())) {
    // Or the last job would be mined on, long after its tip had gone.
    return Unusable{
        "it sent a job that lacks a readable height, difficulty, job_id or pre_pow. Check which "
        "coin the port is for"};
  }
  const bool longer =
      pre_pow->size() > kPrePowBytes && pre_pow->size() <= kPrePowBytes + kLongestNoncePrefix;
  if (longer || !text(job, "xn").value_or("").empty()) {
    return Unusable{
        "its jobs fix part of the nonce, as NiceHash's do, which Corella does not support. "
        "Use a Grin or MWC pool"};
  }
  if (pre_pow->size() != kPrePowBytes) {
    return Unusable{
        formatted("its jobs have a pre_pow of {} bytes, where Grin's and MWC's have {}. Check "
                  "which coin the port is for",
                  pre_pow->size(), kPrePowBytes)};
  }
  return Job{*height, dump(id), *difficulty, *pre_pow};
}

Failure parse_failure(const Json& error) {
  const Json& code = member(error, "code");
  return {code.is_number_integer() ? code.get<std::int64_t>() : 0,
          text(error, "message").value_or(contents_of(error))};
}

std::string request(std::string_view id, std::string_view method, const Json& params) {
  return dump({{"id", id}, {"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
}

std::optional<Share> parse_share(const Json& params) {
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

Json json_of(const Job& job) {
  return {{"difficulty", job.difficulty},
          {"height", job.height},
          {"job_id", Json::parse(job.id)},
          {"pre_pow", to_hex(job.pre_pow)}};
}

}  // namespace

ServerMessage parse_server_line(std::string_view line) {
  if (line.starts_with("HTTP/")) {
    return Unusable{"this port speaks HTTP. Use the pool's stratum port (3416 on a Grin node)"};
  }
  const auto message = json_line::parse_object(line);
  if (!message) return Garbage{};
  const auto method = text(*message, "method").value_or("");
  const Json& result = member(*message, "result");
  const Json& error = member(*message, "error");
  if (method == "job") return parse_job(member(*message, "params"));
  if (result.contains("pre_pow")) return parse_job(result);

  Reply reply{.id = contents_of(member(*message, "id")), .method = method};
  if (!result.is_null() && result != false) reply.result = contents_of(result);
  if (!error.is_null() && error != false) reply.error = parse_failure(error);
  if (!reply.error && result == false) reply.error = Failure{0, "refused"};
  return reply;
}

std::string login_line(std::string_view id, std::string_view user, std::string_view password) {
  return request(id, "login",
                 {{"login", user}, {"pass", password}, {"agent", "corella/" CORELLA_VERSION}});
}

std::string submit_line(std::string_view id, const Share& share) {
  return request(id, "submit",
                 {{"edge_bits", share.edge_bits},
                  {"height", share.height},
                  {"job_id", Json::parse(share.job_id)},
                  {"nonce", share.nonce},
                  {"pow", share.proof}});
}

std::string request_line(std::string_view id, std::string_view method) {
  return request(id, method, nullptr);
}

std::optional<Request> parse_request(std::string_view line) {
  const auto message = json_line::parse_object(line);
  if (!message) return std::nullopt;
  const auto method = text(*message, "method");
  const bool id_fits =
      text(*message, "id") || number(*message, "id").value_or(UINT64_MAX) <= UINT32_MAX;
  if (!method || !id_fits || !text(*message, "jsonrpc")) return std::nullopt;
  const Json& params = member(*message, "params");
  const bool whole_login = text(params, "pass") && text(params, "agent");
  return Request{dump(member(*message, "id")), *method,
                 whole_login ? text(params, "login") : std::nullopt, parse_share(params)};
}

std::string reply_line(const Request& request, const Answer& answer) {
  Json reply{{"id", Json::parse(request.id)},
             {"jsonrpc", "2.0"},
             {"method", request.method},
             {"result", nullptr},
             {"error", nullptr}};
  std::visit(Overloaded{
                 [&](const std::string& result) { reply["result"] = result; },
                 [&](const Job& job) { reply["result"] = json_of(job); },
                 [&](const Status& status) {
                   reply["result"] = {{"id", status.worker},
                                      {"height", status.height},
                                      {"difficulty", status.difficulty},
                                      {"accepted", status.accepted},
                                      {"rejected", status.rejected},
                                      {"stale", status.stale}};
                 },
                 [&](ErrorCode code) {
                   reply["error"] = {{"code", int{code}}, {"message", message_of(code)}};
                 },
             },
             answer);
  return dump(reply);
}

std::string job_line(const Job& job) { return request("Stratum", "job", json_of(job)); }

std::string_view message_of(ErrorCode code) {
  switch (code) {
    case kLowDifficulty:
      return "Share rejected due to low difficulty";
    case kInvalidSolution:
      return "Failed to validate solution";
    case kTooLate:
      return "Solution submitted too late";
    case kNoSuchMethod:
      return "Method not found";
    default:
      return "Invalid Request";
  }
}

}  // namespace corella::stratum
