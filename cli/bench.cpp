#include <nlohmann/json.hpp>

#include "cli/options.hpp"
#include "cli/output.hpp"
#include "config/values.hpp"
#include "solver/benchmark.hpp"
#include "solver/self_test.hpp"

namespace corella::cli {
namespace {

struct Report {
  gpu::DeviceInfo device;
  Puzzle puzzle;
  std::string plan;
  std::uint64_t memory_bytes = 0;
  Benchmark run;
  std::vector<StageProfile> stages;
};

void print_json(const Report& report) {
  auto stages = nlohmann::ordered_json::array();
  for (const auto& stage : report.stages) {
    stages.push_back({{"name", stage.name},
                      {"milliseconds", stage.milliseconds},
                      {"edges", stage.edges},
                      {"bytes", stage.bytes},
                      {"hashes", stage.hashes}});
  }
  const auto& run = report.run;
  print_line(nlohmann::ordered_json{
      {"graphs_per_second", run.graphs_per_second()},
      {"device_memory_bytes", report.memory_bytes},
      {"cpu_cores", run.cpu_seconds / run.seconds},
      {"device", to_string(report.device.id)},
      {"name", printable(report.device.name)},
      {"edge_bits", report.puzzle.edge_bits},
      {"plan", report.plan},
      {"graphs", run.graphs},
      {"seconds", run.seconds},
      {"solutions", run.solutions},
      {"dropped_edges", run.dropped_edges},
      {"rounds", run.rounds},
      {"surviving_edges", run.survivors},
      {"stages",
       stages}}.dump());
}

void print_text(const Report& report) {
  const auto& run = report.run;
  print("{:<14} {:>8} {:>12} {:>10} {:>8}", "Stage", "ms", "Edges", "Moved", "GB/s");
  for (const auto& stage : report.stages) {
    print("{:<14} {:>8.2f} {:>12} {:>10} {:>8.0f}", stage.name, stage.milliseconds, stage.edges,
          size_text(stage.bytes), static_cast<double>(stage.bytes) / 1e6 / stage.milliseconds);
  }
  print("C{} on {}: {:.2f} graphs/s ({:.1f} ms a graph) in {}, on {:.2f} of a CPU core",
        report.puzzle.edge_bits, printable(label_of(report.device)), run.graphs_per_second(),
        1000 / run.graphs_per_second(), size_text(report.memory_bytes),
        run.cpu_seconds / run.seconds);
  print("graphs {}, solutions {}, dropped edges {}; {} rounds left {} edges", run.graphs,
        run.solutions, run.dropped_edges, run.rounds, run.survivors);
}

class Bench final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"bench", "Measure steady-state speed, cycle search included",
            "corella bench --seconds 30"};
  }

  void declare(Flags& flags) override {
    flags.value("--seconds", "S", "How long to measure (10)",
                [this](const auto& text) { seconds_ = parse_seconds("--seconds", text); });
    flags.toggle("--json", "Print JSON", json_);
    graph_.declare(flags);
    device_.declare(flags);
  }

  int run() override {
    graph_.require_graphs(2);
    Report report{.device = device_.resolve(), .puzzle = graph_.puzzle()};
    const auto trimmer =
        open_trimmer(report.device, device_.plan.for_graph(report.puzzle.edge_bits));
    report.plan = trimmer->description();
    report.memory_bytes = trimmer->memory_bytes();
    const auto keys_of = [&](std::uint64_t index) {
      return graph_.keys_of(graph_.first_nonce() + index);
    };
    {
      ProgressLine progress;
      progress.show("self-test");
      self_test(*trimmer, report.puzzle.edge_bits);
      report.run = run_benchmark(
          *trimmer, report.puzzle, from_seconds(seconds_), keys_of, [&](const Benchmark& so_far) {
            progress.show(formatted("{:.0f} of {:.0f} s, {:.2f} graphs/s", so_far.seconds, seconds_,
                                    so_far.graphs_per_second()));
          });
      report.stages = trimmer->profile(keys_of(0), report.run.rounds);
    }
    (json_ ? print_json : print_text)(report);
    return 0;
  }

 private:
  double seconds_ = 10;
  bool json_ = false;
  GraphOptions graph_;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> bench_command() { return std::make_unique<Bench>(); }

}  // namespace corella::cli
