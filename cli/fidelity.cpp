#include "pow/fidelity.hpp"

#include "cli/common/graph_run.hpp"
#include "console/output.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

class MeasureFidelity final : public Command {
 public:
  MeasureFidelity()
      : Command{{"fidelity", "Compare the cycles found with the number that chance provides",
                 "corella fidelity --range 2000"}} {}
  void declare(SettingTable& table) override { run_.declare(table); }

  int run() override {
    const auto totals = run_.run();
    const auto fidelity =
        fidelity_of(totals.solutions, totals.graphs, run_.graph.puzzle().proof_size);
    const ShortCycles& short_cycles = totals.short_cycles;
    if (run_.json) {
      print_line(json_text({{"graphs", totals.graphs},
                            {"solutions", totals.solutions},
                            {"fidelity", fidelity.estimate},
                            {"confidence", 0.95},
                            {"confidence_interval", {fidelity.low, fidelity.high}},
                            {"short_cycles", short_cycles.found},
                            {"expected_short_cycles", short_cycles.expected},
                            {"dropped_edges", totals.dropped_edges},
                            {"incomplete_searches", totals.incomplete_searches},
                            {"seconds", totals.seconds}}));
    } else {
      print_line(totals.text());
      print(
          "fidelity {:.3f} (95% confidence: {:.3f} to {:.3f}); a solver that loses no cycle has 1",
          fidelity.estimate, fidelity.low, fidelity.high);
      if (short_cycles.expected > 0) {
        print("the screen met {} shorter cycles, where chance provides {:.0f}", short_cycles.found,
              short_cycles.expected);
      }
    }
    return 0;
  }

 private:
  GraphRun run_;
};

}  // namespace

std::unique_ptr<Command> fidelity_command() { return std::make_unique<MeasureFidelity>(); }

}  // namespace corella::cli
