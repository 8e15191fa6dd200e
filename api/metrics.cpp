#include "api/metrics.hpp"

#include <functional>
#include <optional>

#include "master/earnings.hpp"
#include "support/format.hpp"
#include "support/text.hpp"

namespace corella::api {
namespace {

using Value = std::optional<double>;

std::string label(std::string_view name, std::string_view value,
                  std::string (*cleaned)(std::string_view) = printable) {
  std::string escaped;
  for (const char letter : cleaned(value)) {
    if (letter == '"' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return formatted(R"({}="{}")", name, escaped);
}

Value count(std::optional<std::uint64_t> number) {
  return number ? Value{static_cast<double>(*number)} : std::nullopt;
}

Value part_of(const std::optional<Estimate>& range, double Estimate::* part) {
  return range ? Value{(*range).*part} : std::nullopt;
}

class Page {
 public:
  explicit Page(const MiningStatus& status) : status_{status} {}

  // Names that end in _total are counters.
  Page& family(std::string_view name, std::string_view help) {
    name_ = formatted("corella_{}", name);
    text_ += formatted("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                       name.ends_with("_total") ? "counter" : "gauge");
    return *this;
  }

  void sample(Value value, const std::vector<std::string>& labels = {}) {
    if (!value) return;
    text_ += labels.empty() ? name_ : formatted("{}{{{}}}", name_, join(labels, ","));
    text_ += formatted(" {}\n", *value);
  }

  void each_worker(const std::function<Value(const WorkerStatus&)>& value_of,
                   const std::string& extra_label = {}) {
    for (std::size_t index = 0; index < status_.workers.size(); ++index) {
      auto labels = labels_of(index);
      if (!extra_label.empty()) labels.push_back(extra_label);
      sample(value_of(status_.workers[index]), labels);
    }
  }

  [[nodiscard]] std::vector<std::string> labels_of(std::size_t worker) const {
    return {label("worker", std::to_string(worker)),
            label("device", status_.workers[worker].device)};
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  const MiningStatus& status_;
  std::string name_;
  std::string text_;
};

void add_rig(Page& page, const MiningStatus& status) {
  page.family("info", "The version and the graph size.")
      .sample(1, {label("version", CORELLA_VERSION),
                  label("edge_bits", std::to_string(status.puzzle.edge_bits))});
  page.family("rig_info", "The rig's name and state.")
      .sample(1,
              {label("name", status.rig_name, legible), label("state", name_of(status.state()))});
  page.family("chain_info", "What is being mined.")
      .sample(status.awaits_puzzle ? Value{} : 1,
              {label("coin", chain_of(status.network.coin).name),
               label("algorithm", name_of(status.puzzle))});
  page.family("uptime_seconds", "Time since mining began.").sample(status.seconds);
  page.family("healthy", "1 while /health reports no problem.")
      .sample(status.problems().empty() ? 1 : 0);
  page.family("pool_connected", "1 while a pool is sending jobs.")
      .sample(status.pool_name().empty() ? 0 : 1);
  page.family("share_difficulty", "Of the latest job.").sample(count(status.share_difficulty));
  page.family("blocks_total", "Blocks that a pool accepted.").sample(count(status.blocks));

  page.family("credited_graphs_per_second",
              "The speed that accepted shares imply, with its 95% interval.");
  for (const auto& [bound, part] : {std::pair{"estimate", &Estimate::estimate},
                                    {"low", &Estimate::low},
                                    {"high", &Estimate::high}}) {
    page.sample(part_of(status.yield.credited_graphs_per_second, part), {label("bound", bound)});
  }
}

void add_earnings(Page& page, const MiningStatus& status) {
  page.family("network_difficulty", "Of the next block.").sample(count(status.network.difficulty));
  page.family("expected_share_seconds", "Between shares, at the present speed.")
      .sample(status.seconds_a_share());
  page.family("expected_block_seconds", "Between this rig's blocks.")
      .sample(status.seconds_a_block());
  page.family("expected_daily_grin", "Before a pool's fee.")
      .sample(status.network.coin == Coin::grin ? earnings_of(status).coins : std::nullopt);
  const auto of_each = [&](Value Earnings::* part) {
    return
        [&status, part](const WorkerStatus& worker) { return earnings_of(status, worker).*part; };
  };
  page.family("expected_daily_coins", "Before a pool's fee.")
      .each_worker(of_each(&Earnings::coins),
                   label("ticker", chain_of(status.network.coin).ticker));
  page.family("expected_daily_income", "At --coin-price.").each_worker(of_each(&Earnings::income));
  page.family("expected_daily_cost", "At --electricity-cost.")
      .each_worker(of_each(&Earnings::cost));
  page.family("expected_daily_profit", "The income less the cost.")
      .each_worker(of_each(&Earnings::profit));
  page.family("best_share_difficulty", "Of the accepted shares.")
      .sample(count(status.best_difficulty));
  page.family("last_share_timestamp_seconds", "When a share was last accepted.")
      .sample(status.last_share_time);
}

void add_pools(Page& page, const MiningStatus& status) {
  const auto labels_of = [&](std::size_t pool) {
    return std::vector{label("rank", std::to_string(pool)), label("pool", status.pools[pool].name)};
  };
  page.family("pool_switches_total", "Times that another pool took over.")
      .sample(count(status.pool_switches));
  page.family("pool_info", "A pool's state.");
  for (std::size_t pool = 0; pool < status.pools.size(); ++pool) {
    auto labels = labels_of(pool);
    labels.push_back(label("state", name_of(status.pools[pool].state)));
    page.sample(1, labels);
  }
  page.family("pool_latency_seconds", "How long a pool's replies take lately.");
  for (std::size_t pool = 0; pool < status.pools.size(); ++pool)
    page.sample(status.pools[pool].latency_seconds, labels_of(pool));
}

void add_workers(Page& page, const MiningStatus& status) {
  using Worker = const WorkerStatus&;
  page.family("worker_info", "A worker's card and state.");
  for (std::size_t index = 0; index < status.workers.size(); ++index) {
    const auto& worker = status.workers[index];
    auto labels = page.labels_of(index);
    labels.insert(labels.end(),
                  {label("name", worker.name), label("pci_address", worker.pci_address),
                   label("state", name_of(worker.state))});
    page.sample(1, labels);
  }
  page.family("solutions_total", "Solutions, by how they ended.");
  for (const Outcome outcome : kOutcomes) {
    page.each_worker([&](Worker worker) { return count(worker.yield.ledger.count(outcome)); },
                     label("outcome", name_of(outcome)));
  }
  page.family("graphs_per_second", "Speed over the last minute.").each_worker([](Worker worker) {
    return worker.graphs_per_second;
  });
  page.family("graphs_total", "Graphs searched to the end.").each_worker([](Worker worker) {
    return count(worker.graphs);
  });
  page.family("abandoned_graphs_total", "Graphs given up for a new tip or a pause.")
      .each_worker([](Worker worker) { return count(worker.abandoned_graphs); });
  page.family("dropped_edges_total", "Edges lost to a full bucket.").each_worker([](Worker worker) {
    return count(worker.dropped_edges);
  });
  page.family("restarts_total", "Times that the worker was started again.")
      .each_worker([](Worker worker) { return count(worker.restarts); });
  page.family("fidelity_ratio", "Cycles found over cycles expected.")
      .each_worker(
          [](Worker worker) { return part_of(worker.yield.fidelity, &Estimate::estimate); });
  page.family("drought", "1 after an improbably long run of graphs without a cycle.")
      .each_worker([](Worker worker) { return worker.drought ? 1 : 0; });
  page.family("temperature_celsius", "Of the card's chip.").each_worker([](Worker worker) {
    return worker.sensors.celsius;
  });
  page.family("fan_speed_ratio", "Of the fan's full speed.").each_worker([](Worker worker) {
    return worker.sensors.fan_percent ? Value{*worker.sensors.fan_percent / 100} : std::nullopt;
  });
  page.family("power_watts", "Drawn by the card.").each_worker([](Worker worker) {
    return worker.sensors.watts;
  });
  page.family("graph_energy_joules", "Spent on each graph.").each_worker([](Worker worker) {
    return worker.joules_per_graph();
  });
}

}  // namespace

std::string metrics_text(const MiningStatus& status) {
  Page page{status};
  add_rig(page, status);
  add_earnings(page, status);
  add_pools(page, status);
  add_workers(page, status);
  return page.text();
}

}  // namespace corella::api
