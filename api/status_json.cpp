#include "api/status_json.hpp"

#include "master/earnings.hpp"
#include "support/json.hpp"

namespace corella::api {
namespace {

constexpr int kApiVersion = 1;

Json to_json(const std::optional<Estimate>& range) {
  if (!range) return nullptr;
  return {{"estimate", range->estimate}, {"low", range->low}, {"high", range->high}};
}

Json with_yield(Json object, const Yield& yield) {
  Json shares{{"solutions", yield.ledger.solutions()}, {"pending", yield.ledger.pending()}};
  for (const Outcome outcome : kOutcomes) {
    shares[std::string{name_of(outcome)}] = yield.ledger.count(outcome);
  }
  object["mean_graphs_per_second"] = yield.mean_graphs_per_second;
  object["credited_graphs_per_second"] = to_json(yield.credited_graphs_per_second);
  object["fidelity"] = to_json(yield.fidelity);
  object["fidelity_is_telling"] = yield.fidelity_is_telling;
  object["shares"] = shares;
  return object;
}

Json to_json(const PoolStatus& pool) {
  return {{"pool", pool.name},
          {"state", name_of(pool.state)},
          {"complaint", text_or_null(pool.complaint)},
          {"latency_seconds", or_null(pool.latency_seconds)}};
}

Json to_json(const Journal::Entry& event) {
  return {{"time", event.time},
          {"level", name_of(event.level)},
          {"text", event.text},
          {"count", event.count}};
}

Json to_json(const Earnings& day) {
  return {{"coins_per_day", or_null(day.coins)},
          {"income_per_day", or_null(day.income)},
          {"cost_per_day", or_null(day.cost)},
          {"profit_per_day", or_null(day.profit)},
          {"waits_for", text_or_null(day.waits_for)}};
}

Json earnings_json(const MiningStatus& status) {
  const Chain& chain = chain_of(status.network.coin);
  const Earnings day = earnings_of(status);
  Json all{{"coin", chain.coin == Coin::unknown ? Json() : Json(chain.name)},
           {"ticker", text_or_null(std::string{chain.ticker})},
           {"network_difficulty", or_null(status.network.difficulty)},
           {"seconds_per_share", or_null(status.seconds_a_share())},
           {"seconds_per_block", or_null(status.seconds_a_block())},
           {"grin_per_day", chain.coin == Coin::grin ? or_null(day.coins) : Json()},
           {"best_share_difficulty", or_null(status.best_difficulty)},
           {"last_share_time", or_null(status.last_share_time)}};
  all.update(to_json(day));
  return all;
}

Json to_json(const WorkerStatus& worker) {
  return with_yield({{"device", worker.device},
                     {"name", worker.name},
                     {"gpu", or_null(worker.gpu)},
                     {"pci_address", text_or_null(worker.pci_address)},
                     {"plan", worker.plan},
                     {"state", name_of(worker.state)},
                     {"process", worker.process},
                     {"graphs", worker.graphs},
                     {"abandoned_graphs", worker.abandoned_graphs},
                     {"dropped_edges", worker.dropped_edges},
                     {"switch_milliseconds", worker.switch_milliseconds},
                     {"restarts", worker.restarts},
                     {"last_error", worker.last_error},
                     {"drought", worker.drought},
                     {"celsius", or_null(worker.sensors.celsius)},
                     {"fan_percent", or_null(worker.sensors.fan_percent)},
                     {"watts", or_null(worker.sensors.watts)},
                     {"joules_per_graph", or_null(worker.joules_per_graph())},
                     {"graphs_per_second", worker.graphs_per_second}},
                    worker.yield);
}

}  // namespace

std::string status_json(const MiningStatus& status, std::string_view event) {
  Json all =
      with_yield({{"event", event},
                  {"api_version", kApiVersion},
                  {"version", CORELLA_VERSION},
                  {"rig_name", text_or_null(status.rig_name)},
                  {"state", name_of(status.state())},
                  {"demo", status.is_demo},
                  {"controllable", status.can_be_controlled},
                  {"time", status.time},
                  {"seconds", status.seconds},
                  {"edge_bits", status.puzzle.edge_bits},
                  {"algorithm", status.awaits_puzzle ? Json() : Json(name_of(status.puzzle))},
                  {"pool", text_or_null(status.pool_name())},
                  {"pool_switches", status.pool_switches},
                  {"last_pool_error", status.last_pool_error},
                  {"height", status.height},
                  {"share_difficulty", status.share_difficulty},
                  {"problems", status.problems()},
                  {"blocks", status.blocks},
                  {"earnings", earnings_json(status)},
                  {"watts", or_null(status.watts())},
                  {"graphs_per_second", status.graphs_per_second()}},
                 status.yield);
  all["events"] = Json::array();
  for (const auto& entry : status.events) all["events"].push_back(to_json(entry));
  all["pools"] = Json::array();
  for (const auto& pool : status.pools) all["pools"].push_back(to_json(pool));
  all["workers"] = Json::array();
  for (const auto& worker : status.workers)
    all["workers"].emplace_back(to_json(worker))["earnings"] = to_json(earnings_of(status, worker));
  return json_text(all);
}

std::string health_json(const std::vector<std::string>& problems) {
  return json_text({{"healthy", problems.empty()}, {"problems", problems}});
}

}  // namespace corella::api
