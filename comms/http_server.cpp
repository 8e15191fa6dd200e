#include "comms/http_server.hpp"

#include <algorithm>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/core/tcp_stream.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <optional>
#include <vector>

#include "comms/acceptor.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;

constexpr std::uint32_t kLargestRequest = 8192;
constexpr Duration kExchangeTimeout = std::chrono::seconds{10};  // for a request, then its answer
constexpr std::size_t kMostConnections = 64;  // the longest idle makes way for a new one
constexpr std::string_view kPlainText = "text/plain; charset=utf-8";

// A web page can point a name of its own at 127.0.0.1, and then read what answers to that name.
bool names_this_machine(std::string_view host_header) {
  if (host_header.empty() || host_header.starts_with('[')) return true;
  const auto host = lower_case(host_header.substr(0, host_header.find(':')));
  return host == "localhost" || host.find_first_not_of("0123456789.") == std::string::npos;
}

bool is_other_site(std::string_view origin, std::string_view host) {
  return !origin.empty() && !lower_case(origin).ends_with("://" + lower_case(host));
}

}  // namespace

struct HttpServer::State {
  void admit(Acceptor::Tcp::socket socket);

  Handler handler;
  std::shared_ptr<Acceptor> acceptor;
  bool on_loopback = false;
  std::vector<std::weak_ptr<Session>> sessions;
};

class HttpServer::Session : public std::enable_shared_from_this<Session> {
 public:
  Session(const State& server, Acceptor::Tcp::socket socket)
      : server_{server}, stream_{std::move(socket)}, buffer_{kLargestRequest} {}

  void read() {
    idle_since_ = Clock::now();
    auto& parser = parser_.emplace();
    parser.header_limit(kLargestRequest);
    stream_.expires_after(kExchangeTimeout);
    http::async_read_header(stream_, buffer_, parser,
                            [self = shared_from_this(), &parser](beast::error_code error, auto) {
                              self->answer(error, parser);
                            });
  }

  void close() { stream_.close(); }
  [[nodiscard]] Time idle_since() const { return idle_since_; }

 private:
  using Parser = http::request_parser<http::empty_body>;

  void answer(beast::error_code error, const Parser& parser) {
    if (error == http::error::header_limit || error == http::error::buffer_overflow) {
      return write({431, kPlainText, "The request is too large.\n"});
    }
    if (error == http::error::end_of_stream) return;
    if (error) return write({400, kPlainText, "This port speaks plain HTTP.\n"});

    const auto& request = parser.get();
    const bool head = request.method() == http::verb::head;
    const bool post = request.method() == http::verb::post;
    if (!post && ((!head && request.method() != http::verb::get) || !parser.is_done())) {
      return write({405, kPlainText, "Use GET or POST, with no body.\n"});
    }
    if (server_.on_loopback && !names_this_machine(request[http::field::host])) {
      return write({403, kPlainText, "Ask for localhost or 127.0.0.1, or set --api-host.\n"}, false,
                   head);
    }
    write(server_.handler(
              {request.target(), post, request[http::field::authorization],
               is_other_site(request[http::field::origin], request[http::field::host]),
               lower_case(request[http::field::accept]).find("text/html") != std::string::npos}),
          request.keep_alive() && parser.is_done(), head);
  }

  void write(HttpResponse answer, bool keep_alive = false, bool head = false) {
    response_ = {static_cast<http::status>(answer.status), 11, std::move(answer.body)};
    response_.set(http::field::content_type, answer.content_type);
    response_.set(http::field::cache_control, "no-store");
    response_.set(http::field::allow, "GET, HEAD, POST");
    if (answer.status == 401) response_.set(http::field::www_authenticate, "Bearer");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy",
                  "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'");
    response_.keep_alive(keep_alive);
    response_.prepare_payload();
    if (head) response_.body().clear();
    stream_.expires_after(kExchangeTimeout);
    http::async_write(stream_, response_,
                      [self = shared_from_this(), keep_alive](beast::error_code error, auto) {
                        if (!error && keep_alive) self->read();
                      });
  }

  const State& server_;
  beast::tcp_stream stream_;
  beast::flat_buffer buffer_;
  std::optional<Parser> parser_;
  http::response<http::string_body> response_;
  Time idle_since_;
};

void HttpServer::State::admit(Acceptor::Tcp::socket socket) {
  std::erase_if(sessions, [](const auto& session) { return session.expired(); });
  if (sessions.size() >= kMostConnections) {
    const auto idlest = std::ranges::min_element(
        sessions, {}, [](const auto& session) { return session.lock()->idle_since(); });
    idlest->lock()->close();
    sessions.erase(idlest);
  }
  const auto session = std::make_shared<Session>(*this, std::move(socket));
  sessions.push_back(session);
  session->read();
}

HttpServer::HttpServer(EventLoop& loop, const Address& address, Handler handler)
    : state_{std::make_unique<State>(State{std::move(handler)})} {
  state_->acceptor = std::make_shared<Acceptor>(
      loop, address, [this](Acceptor::Tcp::socket socket) { state_->admit(std::move(socket)); });
  state_->on_loopback = state_->acceptor->endpoint().address().is_loopback();
  state_->acceptor->accept();
}

HttpServer::~HttpServer() { state_->acceptor->close(); }

}  // namespace corella
