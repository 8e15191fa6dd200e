#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "comms/event_loop.hpp"
#include "config/address.hpp"

namespace corella {

struct HttpRequest {
  std::string_view target;  // the path, and any query
  bool is_post = false;     // and otherwise GET or HEAD
  std::string_view authorization;
  bool is_from_other_site = false;  // a browser sent it for another site's page
  bool wants_html = false;
};

struct HttpResponse {
  unsigned status = 200;
  std::string_view content_type;
  std::string body;
};

// Answers GET, HEAD and POST, and reads no body.
class HttpServer {
 public:
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  // Throws Error if the address cannot be had. The loop must not run on after this is destroyed.
  HttpServer(EventLoop& loop, const Address& address, Handler handler);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

 private:
  struct State;
  class Session;
  std::unique_ptr<State> state_;
};

}  // namespace corella
