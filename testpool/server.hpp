#pragma once

#include <functional>
#include <list>
#include <memory>

#include "comms/connection.hpp"
#include "testpool/node.hpp"

namespace corella::testpool {

// Serves a Node over stratum. It lives as long as its loop runs.
class Server {
 public:
  using ShareReport =
      std::function<void(const std::string& login, const stratum::Share&, const Judgement&)>;

  Server(EventLoop& loop, const Address& address, Rules rules, ShareReport report = {});

  [[nodiscard]] const Address& address() const { return listener_.address(); }

 private:
  struct Client {
    std::unique_ptr<Connection> connection;
    std::uint16_t number = 0;
    std::optional<std::string> login;
    stratum::Status status;
  };

  void admit(const Listener::Accept& accept);
  [[nodiscard]] bool is_served(const Client& client) const {
    return coin_ != Coin::tari || client.login;
  }
  [[nodiscard]] stratum::Job job_for(const Client& client) const;
  stratum::Answer answer(Client& client, const stratum::Call& call);
  stratum::Answer judge(Client& client, stratum::Share share);
  void advance();

  Coin coin_;
  Node node_;
  ShareReport report_;
  std::list<Client> clients_;
  std::uint64_t arrivals_ = 0;
  Listener listener_;
};

}  // namespace corella::testpool
