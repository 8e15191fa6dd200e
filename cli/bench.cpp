#include "cli/common/measurement.hpp"
#include "config/values.hpp"
#include "console/output.hpp"
#include "solver/self_test.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

struct BenchResult {
  gpu::DeviceInfo device;
  Puzzle puzzle;
  std::string plan;
  std::uint64_t memory_bytes = 0;
  std::optional<Ceilings> ceilings;
  Measurement measured;
};

void print_bench_json(const BenchResult& result) {
  const auto& [device, puzzle, plan, memory_bytes, ceilings, measured] = result;
  const auto& run = measured.run;
  print_line(json_text(
      {{"graphs_per_second", run.graphs_per_second()},
       {"device_memory_bytes", memory_bytes},
       {"cpu_cores", measured.cpu_cores()},
       {"device", to_string(device.id)},
       {"name", printable(device.name)},
       {"puzzle", name_of(puzzle)},
       {"edge_bits", puzzle.edge_bits},
       {"plan", plan},
       {"graphs", run.graphs},
       {"seconds", run.seconds},
       {"solutions", run.solutions},
       {"dropped_edges", run.dropped_edges},
       {"rounds", run.rounds},
       {"surviving_edges", run.survivors},
       {"watts", or_null(measured.watts)},
       {"joules_per_graph", or_null(measured.joules_per_graph())},
       {"device_bytes_per_second", ceilings ? Json(ceilings->bytes_per_second) : Json()},
       {"device_hashes_per_second", ceilings ? Json(ceilings->hashes_per_second) : Json()},
       {"stages", measured.stages_json(ceilings)}}));
}

void print_bench_text(const BenchResult& result) {
  const Measurement& measured = result.measured;
  const auto& run = measured.run;
  print_line(measured.stages_table(result.ceilings));
  print("{} on {}: {:.2f} graphs/s ({:.1f} ms a graph) in {}, on {:.2f} of a CPU core",
        name_of(result.puzzle), printable(label_of(result.device)), run.graphs_per_second(),
        1000 / run.graphs_per_second(), size_text(result.memory_bytes), measured.cpu_cores());
  if (const auto joules = measured.joules_per_graph()) {
    print("{:.0f} W, {:.1f} J a graph", measured.watts.value_or(0), *joules);
  }
  print("graphs {}, solutions {}, dropped edges {}; {} rounds left {} edges", run.graphs,
        run.solutions, run.dropped_edges, run.rounds, run.survivors);
}

class Bench final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"bench", "Measure steady-state speed, cycle search included",
            "corella bench --seconds 30"};
  }

  void declare(SettingTable& table) override {
    table.value("--seconds", "S", "How long to measure (10)",
                [this](const auto& text) { seconds_ = parse_seconds("--seconds", text); });
    table.toggle("--json", "Print JSON", json_);
    graph_.declare(table);
    device_.declare(table);
    declare_timeout(table, timeout_);
  }

  int run() override {
    graph_.require_graphs(2);
    HangGuard guard{device_, timeout_};
    const auto options = options_of(device_.settings, graph_.puzzle());
    BenchResult result{.device = guard.device(),
                       .puzzle = options.puzzle,
                       .ceilings = ceilings_of(guard.device(), options)};
    const auto trimmer = open_trimmer(result.device, options);
    guard.progress();
    result.plan = trimmer->description();
    result.memory_bytes = trimmer->memory_bytes();
    self_test(*trimmer, options.puzzle);
    guard.progress();
    const auto keys_of = [&](std::uint64_t nth) {
      return graph_.keys_of(graph_.first_nonce() + nth);
    };
    result.measured = Measurement::take(*trimmer, options.puzzle, keys_of, seconds_, guard);
    guard.progress([&] { (json_ ? print_bench_json : print_bench_text)(result); });
    return 0;
  }

 private:
  double seconds_ = 10;
  bool json_ = false;
  std::optional<Duration> timeout_;
  GraphOptions graph_;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace corella::cli
