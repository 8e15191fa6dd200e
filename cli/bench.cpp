#include "cli/common/measurement.hpp"
#include "config/field.hpp"
#include "console/output.hpp"
#include "solver/self_test.hpp"

namespace corella::cli {
namespace {

void print_bench_json(const gpu::DeviceInfo& device, const Puzzle& puzzle, const Trimmer& trimmer,
                      const Measurement& measured) {
  const auto& [run, watts, stages, ceilings] = measured;
  print_line(json_text(
      {{"graphs_per_second", run.graphs_per_second()},
       {"device_memory_bytes", trimmer.memory_bytes()},
       {"cpu_cores", measured.cpu_cores()},
       {"device", to_string(device.id)},
       {"name", printable(device.name)},
       {"puzzle", name_of(puzzle)},
       {"edge_bits", puzzle.edge_bits},
       {"plan", trimmer.description()},
       {"graphs", run.graphs},
       {"seconds", run.seconds},
       {"solutions", run.solutions},
       {"dropped_edges", run.dropped_edges},
       {"rounds", run.rounds},
       {"surviving_edges", run.survivors},
       {"watts", or_null(watts)},
       {"joules_per_graph", or_null(measured.joules_per_graph())},
       {"device_bytes_per_second", ceilings ? Json(ceilings->bytes_per_second) : Json()},
       {"device_hashes_per_second", ceilings ? Json(ceilings->hashes_per_second) : Json()},
       {"stages", measured.stages_json()}}));
}

void print_bench_text(const gpu::DeviceInfo& device, const Puzzle& puzzle, const Trimmer& trimmer,
                      const Measurement& measured) {
  const auto& run = measured.run;
  print_line(measured.stages_table());
  print("{} on {}: {:.2f} graphs/s ({:.1f} ms a graph) in {}, on {:.2f} of a CPU core",
        name_of(puzzle), printable(label_of(device)), run.graphs_per_second(),
        1000 / run.graphs_per_second(), size_text(trimmer.memory_bytes()), measured.cpu_cores());
  if (const auto joules = measured.joules_per_graph()) {
    print("{:.0f} W, {:.1f} J a graph", measured.watts.value_or(0), *joules);
  }
  print("graphs {}, solutions {}, dropped edges {}; {} rounds left {} edges", run.graphs,
        run.solutions, run.dropped_edges, run.rounds, run.survivors);
}

class Bench final : public Command {
 public:
  Bench()
      : Command{{"bench", "Measure steady-state speed, cycle search included",
                 "corella bench --seconds 30"}} {}

  void declare(SettingTable& table) override {
    field(table, "--seconds", "S", "How long to measure (10)", seconds_, parse_seconds);
    table.toggle("--json", "Print JSON", json_);
    graph_.declare(table);
    device_.declare(table);
  }

  int run() override {
    graph_.require_graphs(2);
    HangGuard guard{device_};
    const auto options = options_of(device_.settings, graph_.puzzle());
    const auto ceilings = ceilings_of(guard.device(), options);
    const auto trimmer = open_trimmer(guard.device(), options);
    guard.progress();
    self_test(*trimmer, options.puzzle);
    guard.progress();
    const auto keys_of = [&](std::uint64_t nth) {
      return graph_.keys_of(graph_.first_nonce() + nth);
    };
    const auto measured =
        Measurement::take(*trimmer, options.puzzle, keys_of, seconds_, guard, ceilings);
    const auto print_all = json_ ? print_bench_json : print_bench_text;
    guard.progress([&] { print_all(guard.device(), options.puzzle, *trimmer, measured); });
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
