#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "comms/event_loop.hpp"
#include "config/address.hpp"

// Lines of text over TCP or TLS.
namespace corella {

// A longer line closes the connection.
inline constexpr std::size_t kLongestLine = std::size_t{64} << 10;

// Called from the loop, never from within a call on the connection. Any may destroy it.
struct LineHandlers {
  std::function<void()> opened;
  std::function<void(std::string_view line)> received;  // without its LF or CRLF
  std::function<void(const std::string& reason)> closed;
};

// Destroying one silences its handlers, sends what is queued if it can, and closes it.
class Connection {
 public:
  Connection() = default;
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  virtual ~Connection() = default;

  // Only once it is open.
  virtual void send(std::string_view line) = 0;
};

// Resolving, connecting and each handshake get `timeout`. A lookup cannot be cancelled, so a
// process that connects ends with _Exit, and never destroys its loop.
[[nodiscard]] std::unique_ptr<Connection> connect(EventLoop& loop, const Destination& destination,
                                                  Duration timeout, LineHandlers handlers);

class Acceptor;

class Listener {
 public:
  // Gives a new connection its handlers. Not calling it turns the peer away.
  using Accept = std::function<std::unique_ptr<Connection>(LineHandlers)>;

  // Throws Error if the address cannot be had.
  Listener(EventLoop& loop, const Address& address, std::function<void(const Accept&)> arrived);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  // With the port that the system chose, if it was 0.
  [[nodiscard]] const Address& address() const { return address_; }

 private:
  std::shared_ptr<Acceptor> acceptor_;
  Address address_;
};

}  // namespace corella
