#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "api/history.hpp"
#include "comms/http_server.hpp"

namespace corella::api {

// The routes that read. Pages are made when the status changes, so a request costs only a copy.
class Site {
 public:
  static constexpr Duration kShelfLife = std::chrono::seconds{10};

  void update(const MiningStatus& status, Time now);
  [[nodiscard]] HttpResponse get(const HttpRequest& request, Time now) const;

 private:
  History history_;
  Time updated_;
  std::vector<std::string> problems_;
  std::string status_;
  std::string metrics_;
  std::string as_lolminer_;
  std::string as_gminer_;
};

}  // namespace corella::api
