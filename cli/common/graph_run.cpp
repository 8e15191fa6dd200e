#include "cli/common/graph_run.hpp"

#include <map>

#include "cli/common/hang_guard.hpp"
#include "config/values.hpp"
#include "console/output.hpp"
#include "support/log.hpp"

namespace corella::cli {

std::string GraphRun::Totals::text() const {
  return formatted("graphs {}, solutions {}, dropped edges {}, {:.2f} s", graphs, solutions,
                   dropped_edges, seconds);
}

void GraphRun::declare(SettingTable& table) {
  table.value("--range", "R", "How many graphs, from the first nonce on (1)",
              [this](const auto& text) { range = parse_integer("--range", text, 1); });
  table.toggle("--json", "Print JSON, one value a line", json);
  graph.declare(table);
  device.declare(table);
}

GraphRun::Totals GraphRun::run(const std::function<void(const GraphResult&)>& report) const {
  graph.require_graphs(range);
  HangGuard guard{device};
  const auto trimmer = open_trimmer(guard.device(), options_of(device.settings, graph.puzzle()));

  guard.progress();
  Totals totals;
  ProgressLine progress;
  const Time start = Clock::now();
  const auto account = [&](const GraphResult& result) {
    ++totals.graphs;
    totals.solutions += result.proofs.size();
    totals.dropped_edges += result.dropped_edges;
    totals.incomplete_searches += result.search_complete ? 0 : 1;
    totals.short_cycles.found += result.short_cycles.found;
    totals.short_cycles.expected += result.short_cycles.expected;
    totals.seconds = in_seconds(Clock::now() - start);
    if (result.dropped_edges > 0 || !result.search_complete) {
      progress.clear();
      log::warning("nonce {}: a cycle may be lost: {} edges were dropped, and the search {}",
                   result.task.nonce, result.dropped_edges,
                   result.search_complete ? "finished" : "hit its limit");
    }
    if (report) {
      progress.clear();
      report(result);
    }
    progress.show(formatted("{} of {} graphs, {} solutions, {:.2f} graphs/s", totals.graphs, range,
                            totals.solutions, static_cast<double>(totals.graphs) / totals.seconds));
  };

  std::uint64_t started = 0;
  std::map<std::uint64_t, GraphResult> early;  // by place in the range, since nonces may wrap
  run_pipeline(
      *trimmer, graph.puzzle(),
      [&](const std::stop_token&) -> std::optional<GraphTask> {
        if (started == range) return std::nullopt;
        const std::uint64_t nonce = graph.first_nonce() + started++;
        return GraphTask{graph.keys_of(nonce), nonce};
      },
      [&](GraphResult result) {
        early.emplace(result.task.nonce - graph.first_nonce(), std::move(result));
        while (const auto next = early.extract(totals.graphs)) {
          guard.progress([&] { account(next.mapped()); });
        }
      });
  return totals;
}

}  // namespace corella::cli
