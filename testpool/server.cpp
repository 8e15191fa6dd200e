#include "testpool/server.hpp"

#include <boost/endian/conversion.hpp>

namespace corella::testpool {
namespace {

using stratum::ErrorCode;

constexpr std::size_t kMostClients = 512;

}  // namespace

Server::Server(EventLoop& loop, const Address& address, Rules rules, ShareReport report)
    : coin_{rules.coin},
      node_{std::move(rules), Clock::now()},
      report_{std::move(report)},
      listener_{loop, address, [this](const auto& accept) { admit(accept); }} {
  loop.every(std::chrono::milliseconds{50}, [this] { advance(); });
}

void Server::admit(const Listener::Accept& accept) {
  if (clients_.size() == kMostClients) return;
  const auto client = clients_.insert(
      clients_.end(),
      {.number = static_cast<std::uint16_t>(arrivals_), .status = {std::to_string(arrivals_)}});
  ++arrivals_;
  const auto receive = [this, client](std::string_view line) {
    const auto call = stratum::read_call(coin_, line);
    if (!call) {
      clients_.erase(client);
      return;
    }
    client->connection->send(stratum::answer_line(coin_, *call, answer(*client, *call)));
    advance();
  };
  client->connection = accept(
      {.received = receive, .closed = [this, client](const auto&) { clients_.erase(client); }});
}

// As on Tari's pools, each connection has nonces of its own.
stratum::Job Server::job_for(const Client& client) const {
  stratum::Job job = node_.newest_job();
  if (coin_ != Coin::tari) return job;
  job.nonce_prefix.resize(sizeof client.number);
  boost::endian::store_big_u16(job.nonce_prefix.data(), client.number);
  return job;
}

stratum::Answer Server::answer(Client& client, const stratum::Call& call) {
  if (call.method == "login") {
    if (!call.login) return ErrorCode::invalid_request;
    client.login = call.login;
    if (coin_ == Coin::tari) return job_for(client);
    return stratum::Done{};
  }
  if (!is_served(client)) return ErrorCode::login_first;
  if (call.method == "submit")
    return call.share ? judge(client, *call.share) : ErrorCode::invalid_request;
  if (call.method == (coin_ == Coin::tari ? "keepalived" : "keepalive")) return stratum::Done{};
  if (coin_ == Coin::tari) return ErrorCode::no_such_method;
  if (call.method == "getjobtemplate") return job_for(client);
  if (call.method != "status") return ErrorCode::no_such_method;
  client.status.height = node_.newest_job().height;
  client.status.difficulty =
      static_cast<std::uint64_t>(std::min(node_.newest_job().difficulty, 0x1p63));
  return client.status;
}

stratum::Answer Server::judge(Client& client, stratum::Share share) {
  Judgement judgement = node_.judge(share);
  if (coin_ == Coin::tari && share.nonce >> 48 != client.number && !judgement.error)
    judgement = {.error = ErrorCode::invalid_solution};
  if (report_) report_(client.login.value_or(""), share, judgement);
  if (judgement.error) {
    ++(judgement.error == ErrorCode::too_late ? client.status.stale : client.status.rejected);
  } else {
    ++client.status.accepted;
  }
  return judgement.answer();
}

void Server::advance() {
  if (!node_.advance(Clock::now())) return;
  for (const Client& client : clients_) {
    if (is_served(client)) client.connection->send(stratum::job_line(job_for(client)));
  }
}

}  // namespace corella::testpool
