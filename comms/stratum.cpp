#include "comms/stratum.hpp"

#include <cmath>
#include <utility>

#include "comms/json_line.hpp"
#include "pow/pre_pow.hpp"
#include "support/format.hpp"

namespace corella::stratum {
namespace {

using json_line::dump;
using json_line::Json;
using json_line::member;
using json_line::text;

constexpr std::size_t kLongestNoncePrefix = 4;
constexpr std::size_t kLongestSpreadMessage = 4096;
constexpr const char* kEpicAlgorithm = "cuckoo";

std::string contents_of(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dump(value);
}

// Pools also write 1 as 1.0, 1e0 and "1".
std::optional<std::uint64_t> whole_number(const Json& spelt) {
  const bool is_quoted =
      spelt.is_string() && contents_of(spelt).find_first_of("[{") == std::string::npos;
  const Json value = is_quoted ? Json::parse(contents_of(spelt), nullptr, false) : spelt;
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  const double amount = value.is_number_float() ? value.get<double>() : -1;
  if (amount < 0 || amount >= 0x1p64 || amount != std::floor(amount)) return std::nullopt;
  return static_cast<std::uint64_t>(amount);
}

// Epic Cash lists a [name, difficulty] for each algorithm.
std::optional<std::uint64_t> difficulty_in(const Json& value) {
  if (!value.is_array()) return whole_number(value);
  for (const Json& pair : value) {
    if (pair.is_array() && pair.size() == 2 && lower_case(contents_of(pair[0])) == kEpicAlgorithm)
      return whole_number(pair[1]);
  }
  return std::nullopt;
}

std::optional<Unusable> objection_to(const Bytes& pre_pow, const Json& job, Dialect dialect) {
  const std::size_t extra = pre_pow.size() - kPrePowBytes;
  if (dialect == Dialect::epic) {
    if (pre_pow.size() > kPrePowBytes && extra % kEpicAlgorithmBytes == 0) return std::nullopt;
    return Unusable{
        "it speaks Epic Cash's stratum, but with headers that Corella does not know. Check which "
        "coin the port is for"};
  }
  if ((extra > 0 && extra <= kLongestNoncePrefix) || !text(job, "xn").value_or("").empty()) {
    return Unusable{
        "its jobs fix part of the nonce, as NiceHash's do, which Corella does not support. "
        "Use a Grin or MWC pool"};
  }
  if (extra == 0) return std::nullopt;
  return Unusable{
      formatted("its jobs have a pre_pow of {} bytes, where Grin's and MWC's have {}. Check "
                "which coin the port is for",
                pre_pow.size(), kPrePowBytes)};
}

ServerMessage parse_job(const Json& job) {
  const Dialect dialect = member(job, "difficulty").is_array() ? Dialect::epic : Dialect::grin;
  const auto algorithm = lower_case(text(job, "algorithm").value_or(kEpicAlgorithm));
  if (dialect == Dialect::epic && algorithm != kEpicAlgorithm) return OtherAlgorithm{algorithm};
  const auto height = whole_number(member(job, "height"));
  const auto difficulty = difficulty_in(member(job, "difficulty"));
  const auto pre_pow = from_hex(text(job, "pre_pow").value_or(""));
  const Json& id = member(job, "job_id");
  if (!height || !difficulty || !pre_pow || pre_pow->empty() ||
      !(id.is_number_integer() || id.is_string())) {
    // Or the last job would be mined on, long after its tip had gone.
    return Unusable{
        "it sent a job that lacks a readable height, difficulty, job_id or pre_pow. Check which "
        "coin the port is for"};
  }
  // An idle node's placeholder is no job, whatever its header.
  if (const auto objection = objection_to(*pre_pow, job, dialect); objection && *height > 0)
    return *objection;
  return Job{
      *height,
      dump(id),
      *difficulty,
      *pre_pow,
      dialect,
      dialect == Dialect::epic ? difficulty_in(member(job, "block_difficulty")) : std::nullopt};
}

Failure parse_failure(const Json& error) {
  const Json& code = member(error, "code");
  return {code.is_number_integer() ? code.get<std::int64_t>() : 0,
          text(error, "message").value_or(contents_of(error))};
}

std::string request(std::string_view id, std::string_view method, const Json& params) {
  return dump({{"id", id}, {"jsonrpc", "2.0"}, {"method", method}, {"params", params}});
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

std::optional<ServerMessage> ServerReader::take(std::string_view line) {
  if (std::exchange(lacks_brace_, false) && trimmed(line).starts_with('}'))
    line = trimmed(line).substr(1);
  if (trimmed(line).empty()) return std::nullopt;
  const auto is_message = [](const ServerMessage& parsed) {
    return !std::holds_alternative<Garbage>(parsed);
  };
  if (unfinished_.empty() || line.starts_with('{')) {
    const bool gives_up = !std::exchange(unfinished_, {}).empty();
    ServerMessage whole = parse_server_line(line);
    if (is_message(whole) || !trimmed(line).starts_with('{') || line.size() > kLongestSpreadMessage)
      return whole;
    unfinished_ = line;
    return gives_up ? std::optional{whole} : std::nullopt;
  }
  unfinished_.append("\n").append(line);
  ServerMessage joined = parse_server_line(unfinished_);
  if (!is_message(joined)) {
    // Its last brace may have no line end, and then comes only with the next message.
    joined = parse_server_line(unfinished_ + "}");
    lacks_brace_ = is_message(joined);
  }
  if (!is_message(joined) && unfinished_.size() <= kLongestSpreadMessage) return std::nullopt;
  unfinished_.clear();
  return joined;
}

std::string login_line(std::string_view id, std::string_view user, std::string_view password) {
  return request(id, "login",
                 {{"login", user}, {"pass", password}, {"agent", "corella/" CORELLA_VERSION}});
}

std::string submit_line(std::string_view id, const Share& share) {
  Json params{
      {"height", share.height}, {"job_id", Json::parse(share.job_id)}, {"nonce", share.nonce}};
  if (share.dialect == Dialect::epic) {
    params["pow"]["Cuckoo"] = Json::array({share.edge_bits, share.proof});
  } else {
    params["edge_bits"] = share.edge_bits;
    params["pow"] = share.proof;
  }
  return request(id, "submit", params);
}

std::string job_request_line(std::string_view id, Dialect dialect) {
  return request(id, "getjobtemplate",
                 dialect == Dialect::epic ? Json{{"algorithm", kEpicAlgorithm}} : Json());
}

std::string keepalive_line(std::string_view id) { return request(id, "keepalive", nullptr); }

}  // namespace corella::stratum
