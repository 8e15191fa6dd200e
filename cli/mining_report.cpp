#include "cli/mining_report.hpp"

#include <nlohmann/json.hpp>

#include "cli/output.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

using Json = nlohmann::ordered_json;

void print_json(const Json& value) {
  log::result(value.dump(-1, ' ', true, Json::error_handler_t::replace));
}

void print_status_json(const MiningStatus& status, bool final) {
  Json shares{{"solutions", status.ledger.solutions()}, {"pending", status.ledger.pending()}};
  for (const Outcome outcome : kOutcomes)
    shares[std::string{name_of(outcome)}] = status.ledger.count(outcome);
  Json workers = Json::array();
  for (const auto& worker : status.workers) {
    workers.push_back({{"device", worker.device},
                       {"name", worker.name},
                       {"state", worker.state},
                       {"process", worker.process},
                       {"graphs_per_second", worker.graphs_per_second},
                       {"graphs", worker.graphs},
                       {"abandoned_graphs", worker.abandoned_graphs},
                       {"dropped_edges", worker.dropped_edges},
                       {"switch_milliseconds", worker.switch_milliseconds},
                       {"restarts", worker.restarts},
                       {"last_error", worker.last_error}});
  }
  print_json({{"event", final ? "summary" : "status"},
              {"seconds", status.seconds},
              {"pool", status.pool.empty() ? Json() : Json(status.pool)},
              {"shares", shares},
              {"blocks", status.blocks},
              {"workers", workers}});
}

void print_status_text(const MiningStatus& status) {
  std::vector<std::string> counts;
  counts.reserve(kOutcomes.size());
  for (const Outcome outcome : kOutcomes)
    counts.push_back(formatted("{} {}", name_of(outcome), status.ledger.count(outcome)));
  log::result(formatted("After {:.0f} s on {}: {}, blocks {}", status.seconds,
                        status.pool.empty() ? "no pool" : status.pool, join(counts, ", "),
                        status.blocks));
  for (const auto& worker : status.workers) {
    log::result(printable(formatted(
        "  {:<9} {:<10} {:>8.2f} graphs/s, graphs {}, last tip change {:.0f} ms, restarts {}{}{}",
        worker.device, worker.state, worker.graphs_per_second, worker.graphs,
        worker.switch_milliseconds, worker.restarts,
        worker.last_error.empty() ? "" : ", last error: ", worker.last_error)));
  }
}

}  // namespace

void print_settings(const MiningSettings& settings, bool json) {
  Json pools = Json::array();
  for (const auto& pool : settings.pools) {
    pools.push_back(
        {{"pool", to_string(pool)},
         {"user", pool.user},
         {"has_pass", !pool.password.empty()},
         {"tls_fingerprint", pool.fingerprint ? Json(to_hex(*pool.fingerprint)) : Json()}});
  }
  std::vector<std::string> devices;
  std::ranges::transform(settings.devices, std::back_inserter(devices),
                         [](const auto& device) { return to_string(device); });
  const Json all{{"pools", pools},
                 {"devices", devices.empty() ? "all" : join(devices, ",")},
                 {"edge_bits", settings.fit_graph_to_devices ? Json() : Json(settings.edge_bits)},
                 {"proof_size", settings.proof_size},
                 {"timeout", in_seconds(settings.timeout)}};
  print_line(all.dump(json ? -1 : 2, ' ', true, Json::error_handler_t::replace));
}

void print_status(const MiningStatus& status, bool final, bool json) {
  json ? print_status_json(status, final) : print_status_text(status);
}

void print_share_json(const Finding& finding) {
  print_json({{"event", "share"},
              {"outcome", name_of(finding.outcome.value_or(Outcome::unanswered))},
              {"reason", finding.reason},
              {"worker", finding.worker},
              {"height", finding.share.height},
              {"nonce", finding.share.nonce},
              {"difficulty", finding.difficulty},
              {"hash", to_hex(finding.hash)},
              {"block", finding.block},
              {"proof", finding.share.proof}});
}

}  // namespace corella::cli
