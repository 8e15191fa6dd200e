#include "comms/stratum_node.hpp"

#include "comms/json_line.hpp"
#include "support/overloaded.hpp"

namespace corella::stratum {
namespace {

using json_line::dump;
using json_line::Json;
using json_line::member;
using json_line::number;
using json_line::text;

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

std::string job_line(const Job& job) {
  return dump({{"id", "Stratum"}, {"jsonrpc", "2.0"}, {"method", "job"}, {"params", json_of(job)}});
}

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
