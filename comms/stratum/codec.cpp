#include "comms/stratum/codec.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "comms/stratum/dialect.hpp"

namespace corella::stratum {
namespace {

using json_line::member;
using json_line::text;
using Kind = Refusal::Kind;

constexpr std::size_t kLongestSpreadMessage = 4096;

// Grin's node has a code for most refusals. Tari's pools tell them apart by their words alone.
struct Sign {
  Kind kind;
  std::string_view words;  // in lower case
  std::int64_t code = 0;
};
constexpr auto kSigns = std::to_array<Sign>({
    {Kind::duplicate, "duplicate"},
    {Kind::stale, "too late", -32503},
    {Kind::stale, "stale"},
    {Kind::stale, "outdated"},
    {Kind::stale, "block expired"},
    {Kind::stale, "job expired"},
    {Kind::stale, "invalid job id"},
    {Kind::stale, "job not found"},
    {Kind::too_easy, "low difficulty", -32501},
    {Kind::login, "login first", -32500},
    {Kind::login, "not logged in", -32504},
    {Kind::login, "unauthenticated"},
    {Kind::login, "unauthorized"},
    {Kind::syncing, "syncing"},
    {Kind::syncing, "block template"},
    {Kind::bad_request, "invalid request", -32600},
    {Kind::other, "reject"},
    {Kind::other, "invalid"},
    {Kind::other, "error"},
    {Kind::other, "fail"},
});

std::optional<Kind> kind_of(const Refusal& refusal) {
  const auto* const sign =
      std::ranges::find_if(kSigns, [&, words = lower_case(refusal.text)](const Sign& known) {
        return words.find(known.words) != std::string::npos ||
               (known.code != 0 && refusal.code == known.code);
      });
  return sign != kSigns.end() ? std::optional{sign->kind} : std::nullopt;
}

// Pools have many words for success, so only those that are known to refuse count.
std::optional<Refusal> refusal_in_result(const Json& result) {
  const Json& verdict = result.is_object() ? member(result, "status") : result;
  if (verdict == false) return Refusal{.text = "refused"};
  if (!verdict.is_string()) return std::nullopt;
  Refusal refusal{.text = contents_of(verdict)};
  const auto kind = kind_of(refusal);
  if (!kind) return std::nullopt;
  refusal.kind = *kind;
  return refusal;
}

std::optional<Refusal> refusal_in(const Json& error, const Json& result) {
  if (error.is_null() || error == false || contents_of(error).empty())
    return refusal_in_result(result);
  Refusal refusal{.text = text(error, "message").value_or(contents_of(error))};
  if (const Json& code = member(error, "code"); code.is_number_integer() && code != -1)
    refusal.code = code.get<std::int64_t>();
  refusal.kind = kind_of(refusal).value_or(Kind::other);
  return refusal;
}

std::optional<Request> request_named(std::string_view method) {
  if (method == "login") return Request::login;
  if (method == "submit") return Request::share;
  if (method.starts_with("getjob")) return Request::job;
  if (method.starts_with("keepalive")) return Request::keepalive;
  return std::nullopt;
}

const Dialect& dialect_of(const Json& job) {
  if (job.contains("blob")) return tari_dialect();
  return member(job, "difficulty").is_array() ? epic_dialect() : grin_dialect();
}

std::string request(const Dialect& dialect, std::uint64_t id, std::string_view method,
                    const Json& params) {
  return json_line::dump({{"id", dialect.has_numbers_for_ids ? Json(id) : Json(std::to_string(id))},
                          {"jsonrpc", "2.0"},
                          {"method", method},
                          {"params", params}});
}

}  // namespace

Codec::Codec(Family expected)
    : dialect_{expected == Family::cuckaroo ? &tari_dialect() : &grin_dialect()} {}

std::vector<Message> Codec::read_whole(std::string_view text) {
  if (text.starts_with("HTTP/"))
    return {Unusable{"this port speaks HTTP. Use the pool's stratum port (3416 on a Grin node)"}};
  const auto message = json_line::parse_object(text);
  if (!message) return {};
  const auto read_job = [&](const Json& members, bool is_answer) {
    // Only a whole job tells the dialect.
    if (members.contains("blob") || members.contains("pre_pow") || members.contains("algorithm"))
      dialect_ = &dialect_of(members);
    Message read = dialect_->read_job(members, last_job_);
    if (auto* const job = std::get_if<Job>(&read)) {
      job->is_answer = is_answer;
      last_job_ = *job;
    }
    return read;
  };
  const auto method = json_line::text(*message, "method").value_or("");
  if (method == "job") return {read_job(member(*message, "params"), false)};

  const Json& result = member(*message, "result");
  const Reply reply{.id = contents_of(member(*message, "id")),
                    .request = request_named(method),
                    .refusal = refusal_in(member(*message, "error"), result),
                    .has_result = !result.is_null() && result != false,
                    .names_block = lower_case(contents_of(result)).starts_with("block")};
  // Only servers of Grin's kind repeat the method.
  if (reply.request == Request::login && !result.contains("job")) dialect_ = &grin_dialect();
  if (result.contains("pre_pow")) return {reply, read_job(result, true)};
  if (result.contains("id")) session_ = json_line::dump(result["id"]);
  if (!member(result, "job").is_object()) return {reply};
  Message job = read_job(result["job"], true);
  return {std::move(job), reply};
}

std::vector<Message> Codec::read(std::string_view line) {
  if (std::exchange(lacks_brace_, false) && trimmed(line).starts_with('}'))
    line = trimmed(line).substr(1);
  if (trimmed(line).empty()) return {};
  std::vector<Message> garbage{Garbage{}};
  if (unfinished_.empty() || line.starts_with('{')) {
    const bool gives_up = !std::exchange(unfinished_, {}).empty();
    if (auto whole = read_whole(line); !whole.empty()) return whole;
    if (!trimmed(line).starts_with('{') || line.size() > kLongestSpreadMessage) return garbage;
    unfinished_ = line;
    return gives_up ? garbage : std::vector<Message>{};
  }
  unfinished_.append("\n").append(line);
  auto joined = read_whole(unfinished_);
  if (joined.empty()) {
    // Its last brace may have no line end, and then comes only with the next message.
    joined = read_whole(unfinished_ + "}");
    lacks_brace_ = !joined.empty();
  }
  if (joined.empty() && unfinished_.size() <= kLongestSpreadMessage) return {};
  unfinished_.clear();
  return joined.empty() ? garbage : joined;
}

std::string Codec::login(std::uint64_t id, std::string_view user, std::string_view password,
                         bool offers_cuckaroo) const {
  Json params{{"login", user}, {"pass", password}, {"agent", "corella/" CORELLA_VERSION}};
  if (offers_cuckaroo) {
    params["algo"] = Json::array({"c29"});
    params["algo-perf"] = {{"c29", 1}};  // without a speed, such a pool ignores the offer
  }
  return request(*dialect_, id, "login", params);
}

std::optional<std::string> Codec::job_request(std::uint64_t id) const {
  if (dialect_->job_method == nullptr) return std::nullopt;
  return request(*dialect_, id, dialect_->job_method, dialect_->job_params());
}

std::string Codec::share(std::uint64_t id, const Share& share) const {
  return request(*dialect_, id, "submit", dialect_->share_params(share, Json::parse(session_)));
}

std::string Codec::keepalive(std::uint64_t id) const {
  const Json session = Json::parse(session_);
  return request(*dialect_, id, dialect_->keepalive_method,
                 dialect_ == &tari_dialect() ? Json{{"id", session}} : Json());
}

// An Epic Cash node wants to be told the algorithm.
bool Codec::rephrase() {
  if (dialect_ != &grin_dialect()) return false;
  dialect_ = &epic_dialect();
  return true;
}

}  // namespace corella::stratum
