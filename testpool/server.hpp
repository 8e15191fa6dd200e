#pragma once

#include <functional>
#include <list>
#include <memory>

#include "comms/connection.hpp"
#include "testpool/chain.hpp"

namespace corella::testpool {

// Serves a Chain over stratum. It lives as long as its loop runs.
class Server {
 public:
  using ShareReport =
      std::function<void(const std::string& login, const stratum::Share&, const Judgement&)>;

  Server(EventLoop& loop, const Address& address, Rules rules, ShareReport report = {});

  [[nodiscard]] const Address& address() const { return listener_.address(); }

 private:
  struct Client {
    std::unique_ptr<Connection> connection;
    std::string login;
    stratum::Status status;
  };

  void admit(const Listener::Accept& accept);
  stratum::Answer answer(Client& client, const stratum::Request& request);
  stratum::Answer judge(Client& client, const stratum::Share& share);
  void advance();

  Chain chain_;
  ShareReport report_;
  std::list<Client> clients_;
  std::uint64_t arrivals_ = 0;
  Listener listener_;
};

}  // namespace corella::testpool
