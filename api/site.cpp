#include "api/site.hpp"

#include <map>

#include "api/metrics.hpp"
#include "api/status_json.hpp"

namespace corella::api {
namespace {

constexpr std::string_view kJson = "application/json";

std::string dashboard_file(std::string_view name) {
  static const std::map<std::string_view, std::string_view> text_of_file{
#include "embedded_dashboard.inc"
  };
  return std::string{text_of_file.at(name)};
}

}  // namespace

void Site::update(const MiningStatus& status, Time now) {
  updated_ = now;
  problems_ = status.problems();
  status_ = status_json(status, "status");
  metrics_ = metrics_text(status);
  if (history_.note(status)) history_json_ = history_.json();
}

HttpResponse Site::get(std::string_view path, Time now) const {
  if (path == "/") return {200, "text/html; charset=utf-8", dashboard_file("index.html")};
  if (path == "/dashboard.css")
    return {200, "text/css; charset=utf-8", dashboard_file("dashboard.css")};
  if (path == "/dashboard.js")
    return {200, "text/javascript; charset=utf-8", dashboard_file("dashboard.js")};
  // Old figures would pass for a rig in good order.
  if (now - updated_ > kShelfLife)
    return {503, kJson, health_json({"The master is not responding."})};
  if (path == "/api/v1/status") return {200, kJson, status_};
  if (path == "/api/v1/history") return {200, kJson, history_json_};
  if (path == "/metrics") return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_};
  if (path == "/health") return {problems_.empty() ? 200U : 503U, kJson, health_json(problems_)};
  return {404, "text/plain", "Try /, /api/v1/status, /api/v1/history, /metrics or /health.\n"};
}

}  // namespace corella::api
