#include "api/site.hpp"

#include <map>

#include "api/metrics.hpp"
#include "api/other_miners.hpp"
#include "api/status_json.hpp"
#include "config/values.hpp"

namespace corella::api {
namespace {

constexpr std::string_view kJson = "application/json";

std::optional<HttpResponse> dashboard_file(std::string_view path) {
  static const std::map<std::string_view, std::string_view> text_of_file{
#include "embedded_dashboard.inc"
  };
  if (!path.starts_with('/')) return std::nullopt;
  const auto file = text_of_file.find(path == "/" ? "index.html" : path.substr(1));
  if (file == text_of_file.end()) return std::nullopt;
  std::string_view type = "text/html; charset=utf-8";
  if (path.ends_with(".css")) type = "text/css; charset=utf-8";
  if (path.ends_with(".js")) type = "text/javascript; charset=utf-8";
  return HttpResponse{200, type, std::string{file->second}};
}

HttpResponse history_for(const History& history, std::string_view query) {
  constexpr std::string_view kFirst = "from=";
  for (const auto& parameter : split(query, "?&")) {
    if (!parameter.starts_with(kFirst)) continue;
    const auto first = to_integer(parameter.substr(kFirst.size()));
    if (!first) return {400, "text/plain", "from= takes the number `next` of an earlier answer.\n"};
    return {200, kJson, history.json(*first)};
  }
  return {200, kJson, history.json()};
}

}  // namespace

void Site::update(const MiningStatus& status, Time now) {
  updated_ = now;
  problems_ = status.problems();
  status_ = status_json(status, "status");
  metrics_ = metrics_text(status);
  as_lolminer_ = lolminer_json(status);
  as_gminer_ = gminer_json(status);
  history_.note(status);
}

HttpResponse Site::get(const HttpRequest& request, Time now) const {
  const std::string_view target = request.target;
  const auto asked = target.substr(0, target.find('?'));
  const auto path = asked == "/" && !request.wants_html ? "/summary" : asked;
  if (const auto file = dashboard_file(path)) return *file;
  // Old figures would pass for a rig in good order.
  if (now - updated_ > kShelfLife)
    return {503, kJson, health_json({"The master is not responding."})};
  if (path == "/api/v1/status") return {200, kJson, status_};
  if (path == "/api/v1/history") return history_for(history_, target.substr(asked.size()));
  if (path == "/metrics") return {200, "text/plain; version=0.0.4; charset=utf-8", metrics_};
  if (path == "/health") return {problems_.empty() ? 200U : 503U, kJson, health_json(problems_)};
  if (path == "/live") return {200, kJson, R"({"live":true})"};
  if (path == "/summary") return {200, kJson, as_lolminer_};
  if (path == "/stat") return {200, kJson, as_gminer_};
  return {404, "text/plain",
          "Try /, /api/v1/status, /api/v1/history, /metrics, /health or /live.\n"};
}

}  // namespace corella::api
