#include "api/other_miners.hpp"

#include <cmath>

#include "config/values.hpp"
#include "support/json.hpp"

namespace corella::api {
namespace {

// Their readers expect a number, so an absent sensor is 0.
std::int64_t whole(std::optional<double> reading) { return std::llround(reading.value_or(0)); }

std::string long_name_of(const Puzzle& puzzle) {
  return formatted("{} {}", puzzle.family == Family::cuckaroo ? "Cuckaroo" : "Cuckatoo",
                   puzzle.edge_bits);
}

// "0000:0e:00.0" is "14:0".
std::string in_decimal(const std::string& pci_address) {
  const auto parts = split(pci_address, ":.");
  if (parts.size() != 4) return "";
  return formatted("{}:{}", to_integer(parts[1], 16).value_or(0),
                   to_integer(parts[2], 16).value_or(0));
}

}  // namespace

std::string lolminer_json(const MiningStatus& status) {
  Json workers = Json::array();
  Json algorithm{{"Algorithm", long_name_of(status.puzzle)},
                 {"Pool", status.pool_name()},
                 {"User", ""},
                 {"Performance_Unit", "g/s"},
                 {"Performance_Factor", 1},
                 {"Total_Performance", status.graphs_per_second()},
                 {"Worker_Performance", Json::array()}};
  for (const WorkerStatus& worker : status.workers) {
    workers.push_back({{"Index", worker.gpu.value_or(static_cast<int>(workers.size()))},
                       {"Name", worker.name},
                       {"Power", worker.sensors.watts.value_or(0)},
                       {"Core_Temp", whole(worker.sensors.celsius)},
                       {"Juc_Temp", 0},
                       {"Mem_Temp", 0},
                       {"Fan_Speed", whole(worker.sensors.fan_percent)},
                       {"PCIE_Address", in_decimal(worker.pci_address)}});
    algorithm["Worker_Performance"].push_back(worker.graphs_per_second);
  }
  for (const auto& [name, outcome] : {std::pair{"Accepted", Outcome::accepted},
                                      {"Rejected", Outcome::rejected},
                                      {"Stales", Outcome::stale},
                                      {"Errors", Outcome::invalid}}) {
    algorithm[formatted("Total_{}", name)] = status.yield.ledger.count(outcome);
    Json& counts = algorithm[formatted("Worker_{}", name)] = Json::array();
    for (const WorkerStatus& worker : status.workers)
      counts.push_back(worker.yield.ledger.count(outcome));
  }
  return json_text({{"Software", "Corella " CORELLA_VERSION},
                    {"Session",
                     {{"Startup", whole(status.time - status.seconds)},
                      {"Uptime", whole(status.seconds)},
                      {"Last_Update", whole(status.time)}}},
                    {"Num_Workers", workers.size()},
                    {"Workers", workers},
                    {"Num_Algorithms", 1},
                    {"Algorithms", Json::array({algorithm})}});
}

std::string gminer_json(const MiningStatus& status) {
  const auto shares_in = [](const Yield& yield, const char* prefix) {
    Json counts;
    for (const Outcome outcome :
         {Outcome::accepted, Outcome::rejected, Outcome::stale, Outcome::invalid})
      counts[formatted("{}{}_shares", prefix, name_of(outcome))] = yield.ledger.count(outcome);
    return counts;
  };
  Json devices = Json::array();
  for (const WorkerStatus& worker : status.workers) {
    devices.push_back({{"gpu_id", worker.gpu.value_or(static_cast<int>(devices.size()))},
                       {"bus_id", worker.pci_address},
                       {"name", worker.name},
                       {"speed", worker.graphs_per_second},
                       {"temperature", whole(worker.sensors.celsius)},
                       {"fan", whole(worker.sensors.fan_percent)},
                       {"power_usage", whole(worker.sensors.watts)}});
    devices.back().update(shares_in(worker.yield, ""));
  }
  Json all{{"miner", "Corella " CORELLA_VERSION},
           {"uptime", whole(status.seconds)},
           {"server", status.pool_name()},
           {"algorithm", long_name_of(status.puzzle)},
           {"speed_unit", "G/s"},
           {"devices", devices}};
  all.update(shares_in(status.yield, "total_"));
  return json_text(all);
}

}  // namespace corella::api
