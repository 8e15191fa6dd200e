#include "comms/connection.hpp"

#include <openssl/ssl.h>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/read.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/write.hpp>
#include <deque>
#include <tuple>

#include "comms/acceptor.hpp"
#include "comms/socks5.hpp"
#include "comms/tls.hpp"
#include "support/detached_thread.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::size_t kLargestBacklog = std::size_t{4} << 20;
constexpr const char* kPlainPortHint = "If the port is not for TLS, use stratum+tcp://";

std::string reason_for(const error_code& failed_read) {
  if (failed_read == asio::error::not_found)
    return formatted("it sent a line of over {}", size_text(kLongestLine));
  const bool orderly =
      failed_read == asio::error::eof || failed_read == asio::ssl::error::stream_truncated;
  return orderly ? "it closed the connection" : failed_read.message();
}

// Kept alive by its pending operations, so that its owner may let go at any time.
class Channel : public std::enable_shared_from_this<Channel> {
 public:
  Channel(tcp::socket socket, LineHandlers handlers)
      : socket_{std::move(socket)},
        deadline_{socket_.get_executor()},
        handlers_{std::move(handlers)} {}

  void dial(const Destination& destination, Duration timeout) {
    destination_ = destination;
    timeout_ = timeout;
    if (destination.proxy) tunnel_.emplace(destination.address);
    within(timeout_, [this] { fail("looking up its name timed out. Check this machine's DNS"); });
    // On a thread of its own: Asio's would make every other lookup wait for one that hangs.
    run_detached([self = shared_from_this(),
                  address = destination.proxy.value_or(destination.address)]() mutable {
      asio::io_context own;
      error_code error;
      const auto found = tcp::resolver{own}.resolve(address.host, std::to_string(address.port),
                                                    tcp::resolver::numeric_service, error);
      const auto executor = self->socket_.get_executor();
      asio::post(executor,
                 [channel = std::move(self), error, found] { channel->resolved(error, found); });
    });
  }

  void start() {
    deadline_.expires_at(Time::max());
    error_code ignored;
    std::ignore = socket_.set_option(tcp::no_delay{true}, ignored);
    read();
    if (handlers_.opened) handlers_.opened();
  }

  void send(std::string_view line) {
    if (finished_) return;
    backlog_.append(line).push_back('\n');
    if (backlog_.size() > kLargestBacklog) return fail("it stopped reading");
    if (writing_.empty()) write();
  }

  void release() {
    released_ = true;
    if (writing_.empty()) return shut();
    within(1s, [this] { shut(); });
  }

 private:
  void with_stream(auto use) { tls_ ? use(*tls_) : use(socket_); }

  void within(Duration limit, std::function<void()> expired) {
    deadline_.expires_after(limit);
    deadline_.async_wait(
        [self = shared_from_this(), expired = std::move(expired)](const error_code& cancelled) {
          if (!cancelled && !self->finished_ && self->deadline_.expiry() <= Clock::now()) expired();
        });
  }

  void resolved(const error_code& error, const tcp::resolver::results_type& found) {
    if (finished_) return;
    if (error || found.empty()) {
      // A lookup that lacked a descriptor does not say so, but a socket does.
      error_code shortage;
      std::ignore = socket_.open(tcp::v4(), shortage);
      if (shortage) return fail_to_connect(shortage);
      return fail(formatted("its name was not found ({}). Check the spelling", error.message()));
    }
    endpoints_.assign(found.begin(), found.end());
    try_next_endpoint(timeout_ / std::ssize(endpoints_));
  }

  // Each address gets its share of the time, so that a dead IPv6 route cannot use it all.
  void try_next_endpoint(Duration limit) {
    within(limit, [this] { close_socket(); });
    socket_.async_connect(endpoints_.front(),
                          [self = shared_from_this(), limit](const error_code& error) {
                            if (self->finished_) return;
                            if (!error) return self->connected();
                            self->close_socket();
                            self->endpoints_.pop_front();
                            if (!self->endpoints_.empty()) return self->try_next_endpoint(limit);
                            self->fail_to_connect(error);
                          });
  }

  void fail_to_connect(const error_code& error) {
    fail(formatted("cannot connect ({}). {}",
                   error == asio::error::operation_aborted ? "timed out" : error.message(),
                   advice_on(error, "Check the address, and that the server is running")));
  }

  void connected() {
    if (!tunnel_) return reached_peer();
    within(timeout_, [this] { fail("did not reach the pool in time"); });
    negotiate(Socks5Handshake::first_step());
  }

  void negotiate(Socks5Handshake::Step step) {
    if (step.bytes_to_read == 0) return reached_peer();
    request_ = std::move(step.to_send);
    unread_.resize(step.bytes_to_read);
    // If the write fails, so will the read.
    asio::async_write(socket_, asio::buffer(request_), [self = shared_from_this()](auto, auto) {
      asio::async_read(self->socket_, asio::buffer(self->unread_),
                       [self](const error_code& error, auto) { self->take_proxys_reply(error); });
    });
  }

  void take_proxys_reply(const error_code& error) {
    if (finished_ || !tunnel_) return;
    if (error) return fail(formatted("{}. Check that it speaks SOCKS5", reason_for(error)));
    try {
      negotiate(tunnel_->step_after(std::exchange(unread_, {})));
    } catch (const Error& refusal) {
      fail(refusal.what());
    }
  }

  void reached_peer() {
    tunnel_.reset();
    destination_.tls ? shake_hands() : start();
  }

  void shake_hands() {
    SSL_CTX_up_ref(tls::client_context());
    asio::ssl::context context{tls::client_context()};
    auto& stream = tls_.emplace(socket_, context);
    tls::prepare(stream.native_handle(), destination_);
    within(timeout_,
           [this] { fail(formatted("the TLS handshake timed out. {}", kPlainPortHint)); });
    stream.async_handshake(asio::ssl::stream_base::client, [self = shared_from_this(),
                                                            &stream](const error_code& error) {
      if (self->finished_) return;
      if (error)
        return self->fail(
            formatted("the TLS handshake failed ({}). {}", error.message(), kPlainPortHint));
      const auto objection = tls::objection_to(stream.native_handle(), self->destination_);
      objection ? self->fail(*objection) : self->start();
    });
  }

  void read() {
    with_stream([&](auto& stream) {
      asio::async_read_until(
          stream, asio::dynamic_buffer(unread_, kLongestLine + 1), '\n',
          [self = shared_from_this()](const error_code& error, std::size_t size) {
            if (self->finished_) return;
            error ? self->fail(reason_for(error)) : self->take_line(size);
          });
    });
  }

  void take_line(std::size_t size) {
    std::string line = unread_.substr(0, size - 1);
    unread_.erase(0, size);
    if (line.ends_with('\r')) line.pop_back();
    if (!released_) handlers_.received(line);
    if (!finished_) read();
  }

  void write() {
    writing_ = std::exchange(backlog_, {});
    with_stream([&](auto& stream) {
      asio::async_write(stream, asio::buffer(writing_),
                        [self = shared_from_this()](const error_code& error, std::size_t) {
                          self->writing_.clear();
                          // After a failure the read has the last word: the peer may have said why
                          // it left.
                          if (!error && !self->finished_ && !self->backlog_.empty())
                            return self->write();
                          if (self->released_) self->shut();
                        });
    });
  }

  void fail(std::string reason) {
    if (tunnel_ && destination_.proxy)
      reason = formatted("proxy {}: {}", to_string(*destination_.proxy), reason);
    shut();
    asio::post(socket_.get_executor(), [self = shared_from_this(), reason] {
      if (!self->released_) self->handlers_.closed(reason);
    });
  }

  void shut() {
    finished_ = true;
    deadline_.cancel();
    close_socket();
  }

  void close_socket() {
    error_code ignored;
    std::ignore = socket_.close(ignored);
  }

  tcp::socket socket_;
  std::optional<asio::ssl::stream<tcp::socket&>> tls_;
  asio::steady_timer deadline_;
  LineHandlers handlers_;

  Destination destination_;
  Duration timeout_{};
  std::deque<tcp::endpoint> endpoints_;
  std::optional<Socks5Handshake> tunnel_;  // until the proxy has opened it
  std::string request_;                    // to the proxy

  std::string unread_;
  std::string writing_;
  std::string backlog_;
  bool finished_ = false;  // the socket is closed for good
  bool released_ = false;  // the owner is gone
};

class ChannelOwner final : public Connection {
 public:
  explicit ChannelOwner(std::shared_ptr<Channel> channel) : channel_{std::move(channel)} {}
  // NOLINTNEXTLINE(bugprone-exception-escape): cancelling a timer does not fail.
  ~ChannelOwner() override { channel_->release(); }

  void send(std::string_view line) override { channel_->send(line); }

 private:
  std::shared_ptr<Channel> channel_;
};

}  // namespace

std::unique_ptr<Connection> connect(EventLoop& loop, const Destination& destination,
                                    Duration timeout, LineHandlers handlers) {
  auto channel = std::make_shared<Channel>(tcp::socket{loop.context()}, std::move(handlers));
  channel->dial(destination, timeout);
  return std::make_unique<ChannelOwner>(std::move(channel));
}

Listener::Listener(EventLoop& loop, const Address& address,
                   std::function<void(const Accept&)> arrived)
    : address_{address} {
  acceptor_ =
      std::make_shared<Acceptor>(loop, address, [arrived = std::move(arrived)](tcp::socket socket) {
        arrived([&](LineHandlers handlers) {
          auto channel = std::make_shared<Channel>(std::move(socket), std::move(handlers));
          channel->start();
          return std::make_unique<ChannelOwner>(std::move(channel));
        });
      });
  address_.port = acceptor_->endpoint().port();
  acceptor_->accept();
}

Listener::~Listener() { acceptor_->close(); }

}  // namespace corella
