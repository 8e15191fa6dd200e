#include "testpool/server.hpp"

namespace corella::testpool {
namespace {

constexpr std::size_t kMostClients = 512;

}  // namespace

Server::Server(EventLoop& loop, const Address& address, Rules rules, ShareReport report)
    : chain_{std::move(rules), Clock::now()},
      report_{std::move(report)},
      listener_{loop, address, [this](const auto& accept) { admit(accept); }} {
  loop.every(std::chrono::milliseconds{50}, [this] { advance(); });
}

void Server::admit(const Listener::Accept& accept) {
  if (clients_.size() == kMostClients) return;
  const auto client = clients_.insert(clients_.end(), {.status = {std::to_string(arrivals_++)}});
  const auto receive = [this, client](std::string_view line) {
    const auto request = stratum::parse_request(line);
    if (!request) {
      clients_.erase(client);
      return;
    }
    client->connection->send(stratum::reply_line(*request, answer(*client, *request)));
    advance();
  };
  client->connection = accept(
      {.received = receive, .closed = [this, client](const auto&) { clients_.erase(client); }});
}

stratum::Answer Server::answer(Client& client, const stratum::Request& request) {
  if (request.method == "keepalive") return "ok";
  if (request.method == "getjobtemplate") return chain_.newest_job();
  if (request.method == "submit")
    return request.share ? judge(client, *request.share) : stratum::kInvalidRequest;
  if (request.method == "login") {
    if (!request.login) return stratum::kInvalidRequest;
    client.login = *request.login;
    return "ok";
  }
  if (request.method == "status") {
    client.status.height = chain_.newest_job().height;
    client.status.difficulty = chain_.newest_job().difficulty;
    return client.status;
  }
  return stratum::kNoSuchMethod;
}

stratum::Answer Server::judge(Client& client, const stratum::Share& share) {
  const Judgement judgement = chain_.judge(share);
  if (report_) report_(client.login, share, judgement);
  if (judgement.error) {
    ++(judgement.error == stratum::kTooLate ? client.status.stale : client.status.rejected);
  } else {
    ++client.status.accepted;
  }
  return judgement.answer();
}

void Server::advance() {
  if (!chain_.advance(Clock::now())) return;
  const auto line = stratum::job_line(chain_.newest_job());
  for (const Client& client : clients_) client.connection->send(line);
}

}  // namespace corella::testpool
