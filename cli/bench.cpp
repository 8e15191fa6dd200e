#include "cli/options.hpp"
#include "cli/output.hpp"
#include "cli/watchdog.hpp"
#include "config/values.hpp"
#include "gpu/catalogue.hpp"
#include "sensors/power_meter.hpp"
#include "sensors/sensors.hpp"
#include "solver/benchmark.hpp"
#include "solver/self_test.hpp"
#include "support/json.hpp"
#include "trimmer/ceilings.hpp"

namespace corella::cli {
namespace {

std::optional<double> share(std::uint64_t work, const StageProfile& stage,
                            std::optional<double> per_second) {
  if (!per_second || stage.milliseconds <= 0) return std::nullopt;
  return 1000 * static_cast<double>(work) / stage.milliseconds / *per_second;
}

struct Report {
  gpu::DeviceInfo device;
  Puzzle puzzle;
  std::string plan;
  std::uint64_t memory_bytes = 0;
  Benchmark run;
  std::vector<StageProfile> stages;
  std::optional<Ceilings> ceilings;
  std::optional<double> watts;

  [[nodiscard]] std::optional<double> ceiling(double Ceilings::* which) const {
    return ceilings ? std::optional{(*ceilings).*which} : std::nullopt;
  }
  [[nodiscard]] std::optional<double> bandwidth_share(const StageProfile& stage) const {
    return share(stage.bytes, stage, ceiling(&Ceilings::bytes_per_second));
  }
  [[nodiscard]] std::optional<double> hash_share(const StageProfile& stage) const {
    return share(stage.hashes, stage, ceiling(&Ceilings::hashes_per_second));
  }
  [[nodiscard]] std::optional<double> joules_per_graph() const {
    return watts ? std::optional{*watts / run.graphs_per_second()} : std::nullopt;
  }
};

std::string percent(std::optional<double> share) {
  return share ? formatted("{:.0f}%", 100 * *share) : "-";
}

void print_report_json(const Report& report) {
  auto stages = Json::array();
  for (const auto& stage : report.stages) {
    stages.push_back({{"name", stage.name},
                      {"milliseconds", stage.milliseconds},
                      {"edges", stage.edges},
                      {"bytes", stage.bytes},
                      {"hashes", stage.hashes},
                      {"bandwidth_share", or_null(report.bandwidth_share(stage))},
                      {"hash_share", or_null(report.hash_share(stage))}});
  }
  const auto& run = report.run;
  print_line(json_text(
      {{"graphs_per_second", run.graphs_per_second()},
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
       {"watts", or_null(report.watts)},
       {"joules_per_graph", or_null(report.joules_per_graph())},
       {"device_bytes_per_second", or_null(report.ceiling(&Ceilings::bytes_per_second))},
       {"device_hashes_per_second", or_null(report.ceiling(&Ceilings::hashes_per_second))},
       {"stages", stages}}));
}

void print_report_text(const Report& report) {
  const auto& run = report.run;
  print("{:<14} {:>8} {:>12} {:>10} {:>6} {:>10} {:>10}", "Stage", "ms", "Edges", "Moved", "GB/s",
        "Bandwidth", "Hash rate");
  for (const auto& stage : report.stages) {
    print("{:<14} {:>8.2f} {:>12} {:>10} {:>6.0f} {:>10} {:>10}", stage.name, stage.milliseconds,
          stage.edges, size_text(stage.bytes), share(stage.bytes, stage, 1e9).value_or(0),
          percent(report.bandwidth_share(stage)), percent(report.hash_share(stage)));
  }
  if (const auto& ceilings = report.ceilings) {
    print(
        "The shares are of {:.0f} GB/s in a plain copy, and of {:.1f} billion plain hashes a "
        "second",
        ceilings->bytes_per_second / 1e9, ceilings->hashes_per_second / 1e9);
  }
  print("C{} on {}: {:.2f} graphs/s ({:.1f} ms a graph) in {}, on {:.2f} of a CPU core",
        report.puzzle.edge_bits, printable(label_of(report.device)), run.graphs_per_second(),
        1000 / run.graphs_per_second(), size_text(report.memory_bytes),
        run.cpu_seconds / run.seconds);
  if (const auto joules = report.joules_per_graph()) {
    print("{:.0f} W, {:.1f} J a graph", report.watts.value_or(0), *joules);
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

  void declare(Flags& flags) override {
    flags.value("--seconds", "S", "How long to measure (10)",
                [this](const auto& text) { seconds_ = parse_seconds("--seconds", text); });
    flags.toggle("--json", "Print JSON", json_);
    graph_.declare(flags);
    device_.declare(flags);
    declare_timeout(flags, timeout_);
  }

  int run() override {
    graph_.require_graphs(2);
    Watchdog watchdog{device_, timeout_};
    Report report{.device = watchdog.device(), .puzzle = graph_.puzzle()};
    const auto options = device_.plan.for_graph(report.puzzle.edge_bits);
    if (report.device.id.kind != DeviceChoice::Kind::cpu) {
      report.ceilings =
          measure_ceilings(*gpu::open_device(report.device), options.memory_cap, options.compile);
    }
    const auto trimmer = open_trimmer(report.device, options);
    watchdog.progress();
    report.plan = trimmer->description();
    report.memory_bytes = trimmer->memory_bytes();
    const auto keys_of = [&](std::uint64_t index) {
      return graph_.keys_of(graph_.first_nonce() + index);
    };
    {
      ProgressLine progress;
      progress.show("self-test");
      self_test(*trimmer, report.puzzle.edge_bits);
      watchdog.progress();
      sensors::PowerMeter power{[&] { return sensors::read(report.device.pci_address).watts; }};
      report.run = run_benchmark(
          *trimmer, report.puzzle, from_seconds(seconds_), keys_of, [&](const Benchmark& so_far) {
            power.sample(so_far.seconds);
            watchdog.progress([&] {
              progress.show(formatted("{:.0f} of {:.0f} s, {:.2f} graphs/s", so_far.seconds,
                                      seconds_, so_far.graphs_per_second()));
            });
          });
      report.watts = power.mean_watts();
      report.stages = trimmer->profile(keys_of(0), {report.run.rounds, report.puzzle.proof_size});
    }
    watchdog.progress([&] { (json_ ? print_report_json : print_report_text)(report); });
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
