#include "master/pools/session.hpp"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "config/login.hpp"
#include "support/json.hpp"
#include "support/log.hpp"
#include "support/overloaded.hpp"

namespace corella {
namespace {

using stratum::Refusal;
using stratum::Request;

constexpr std::size_t kLongestQuote = 200;
constexpr std::size_t kMostExpiredIds = 256;

std::string_view meaning_of(Refusal::Kind kind) {
  if (kind == Refusal::Kind::duplicate) return "the pool has it already";
  return kind == Refusal::Kind::too_easy ? "the pool finds it too easy, or invalid" : "";
}

}  // namespace

PoolSession::PoolSession(PoolSettings pool, Expectation expected, Duration patience,
                         Callbacks callbacks, Time now)
    : pool_{std::move(pool)},
      patience_{patience},
      callbacks_{std::move(callbacks)},
      codec_{expected.family} {
  // The request for a job waits for the login's reply, which shows whether the pool knows of one.
  if (pool_.user.empty() && expected.family == Family::cuckatoo) {
    ask_for_job(now);
  } else {
    callbacks_.send(codec_.login(open(Request::login, now), pool_.user, pool_.password,
                                 expected.offers_cuckaroo));
  }
}

std::uint64_t PoolSession::open(Request request, Time now, Finding finding) {
  finding.sent = now;
  open_.push_back({std::to_string(++last_id_), request, now, std::move(finding)});
  return last_id_;
}

void PoolSession::ask_for_job(Time now) {
  const auto line = codec_.job_request(last_id_ + 1);
  if (!line) return;
  open(Request::job, now);
  callbacks_.send(*line);
}

void PoolSession::keep_alive(Time now) {
  callbacks_.send(codec_.keepalive(open(Request::keepalive, now)));
}

void PoolSession::submit(Finding finding, Time now) {
  const stratum::Share share = finding.share;
  callbacks_.send(codec_.share(open(Request::share, now, std::move(finding)), share));
}

bool PoolSession::awaits_shares() const {
  return std::ranges::count(open_, Request::share, &Open::request) > 0;
}

// A pool's words, fit for the log: it may have echoed the password, as it is or within JSON.
std::string PoolSession::quote(std::string text) const {
  if (is_secret(pool_.password)) {
    for (const bool in_ascii : {true, false}) {
      const auto in_json =
          Json(pool_.password).dump(-1, ' ', in_ascii, Json::error_handler_t::replace);
      boost::replace_all(text, in_json.substr(1, in_json.size() - 2), "***");
    }
    boost::replace_all(text, pool_.password, "***");
  }
  return formatted("\"{}\"", text.substr(0, kLongestQuote));
}

std::string PoolSession::quote(const stratum::Refusal& refusal) const {
  return quote(refusal.text) + (refusal.code ? formatted(" ({})", *refusal.code) : "");
}

std::optional<Parting> PoolSession::receive(std::string_view line, Time now) {
  using Result = std::optional<Parting>;
  const auto take = Overloaded{
      [&](const stratum::Job& job) {
        has_had_job_ = true;
        return callbacks_.job(job);
      },
      [&](const stratum::OtherAlgorithm& other) {
        has_had_job_ = true;
        return callbacks_.other_algorithm({other.coin, quote(other.name)});
      },
      [&](const stratum::Reply& reply) { return take_reply(reply, now); },
      [&](const stratum::Unusable& unusable) -> Result {
        return Parting{unusable.advice, Parting::Cause::unusable_job};
      },
      [&](const stratum::Garbage&) -> Result {
        if (!std::exchange(has_sent_garbage_, true))
          log::warning("Pool {} sends lines that are not stratum. Ignoring them.",
                       to_string(pool_));
        return std::nullopt;
      },
  };
  for (const stratum::Message& message : codec_.read(line)) {
    if (!std::holds_alternative<stratum::Garbage>(message)) callbacks_.heard();
    if (auto parting = std::visit(take, message)) return parting;
  }
  return std::nullopt;
}

std::optional<PoolSession::Open> PoolSession::take_request_of(const stratum::Reply& reply) {
  if (!reply.has_result && !reply.refusal) return std::nullopt;
  auto found = std::ranges::find_if(open_, [&](const Open& open) {
    return open.id == reply.id && reply.request.value_or(open.request) == open.request;
  });
  // Some pools do not echo ids, and answer in order. But a late reply is not the next request's.
  if (found == open_.end() && reply.request && std::erase(expired_ids_, reply.id) == 0)
    found = std::ranges::find(open_, *reply.request, &Open::request);
  if (found == open_.end()) return std::nullopt;
  Open request = std::move(*found);
  open_.erase(found);
  return request;
}

std::optional<Parting> PoolSession::take_reply(const stratum::Reply& reply, Time now) {
  auto open = take_request_of(reply);
  const auto request = open ? open->request : reply.request;
  if (open) callbacks_.answered(open->request, now - open->sent);
  if (open && request == Request::share) settle(std::move(open->finding), reply);
  if (reply.refusal) return take_refusal(*reply.refusal, request, now);
  if (open && request == Request::login && !has_had_job_) ask_for_job(now);
  return std::nullopt;
}

std::optional<Parting> PoolSession::take_refusal(const stratum::Refusal& refusal,
                                                 std::optional<Request> request, Time now) {
  if (request == Request::login && refusal.kind != Refusal::Kind::syncing) {
    return Parting{formatted("it refused the login: {}. Check --user and --pass", quote(refusal)),
                   Parting::Cause::refused_login};
  }
  if (refusal.kind == Refusal::Kind::login && pool_.user.empty()) {
    return Parting{"it wants a login. Give --user, and --pass if it needs one",
                   Parting::Cause::refused_login};
  }
  // Before the first job, the login may simply not have gone through yet.
  if (refusal.kind == Refusal::Kind::login && has_had_job_)
    return Parting{"it has forgotten the login"};
  if (has_had_job_ || request == Request::keepalive) return std::nullopt;
  if (refusal.kind == Refusal::Kind::bad_request && codec_.rephrase()) {
    ask_for_job(now);
    return std::nullopt;
  }
  const auto why = refusal.kind == Refusal::Kind::syncing
                       ? "the node is syncing. Wait until it has caught up"
                       : formatted("it answers {}", quote(refusal));
  if (std::exchange(why_no_job_, why) != why)
    log::warning("Pool {}: no job yet: {}.", to_string(pool_), why);
  return std::nullopt;
}

void PoolSession::settle(Finding finding, const stratum::Reply& reply) {
  if (const auto& refusal = reply.refusal) {
    finding.outcome = refusal->kind == Refusal::Kind::stale ? Outcome::stale : Outcome::rejected;
    const auto meaning = meaning_of(refusal->kind);
    finding.reason = meaning.empty() ? "the pool says " + quote(*refusal)
                                     : formatted("{}: {}", meaning, quote(*refusal));
  } else {
    finding.outcome = Outcome::accepted;
    finding.block = finding.block || reply.names_block;
  }
  callbacks_.settled(std::move(finding));
}

void PoolSession::give_up_on_oldest(const char* reason) {
  Open oldest = std::move(open_.front());
  open_.pop_front();
  expired_ids_.push_back(oldest.id);
  if (expired_ids_.size() > kMostExpiredIds) expired_ids_.pop_front();
  if (oldest.request != Request::share) return;
  oldest.finding.outcome = Outcome::unanswered;
  oldest.finding.reason = reason;
  callbacks_.settled(std::move(oldest.finding));
}

void PoolSession::tick(Time now) {
  while (!open_.empty() && now - open_.front().sent > patience_)
    give_up_on_oldest("the pool did not reply");
}

void PoolSession::close() {
  while (!open_.empty()) give_up_on_oldest("the connection closed first");
}

}  // namespace corella
