
#include "cli/common/graph_run.hpp"
#include "console/output.hpp"
#include "pow/verify.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

void print_graph_json(const GraphResult& result) {
  std::vector<std::string> keys;
  for (const auto key : result.task.keys) keys.push_back(formatted("{:016x}", key));
  print_line(json_text({{"nonce", result.task.nonce},
                        {"keys", keys},
                        {"solutions", result.proofs},
                        {"dropped_edges", result.dropped_edges},
                        {"search_complete", result.search_complete},
                        {"rounds", result.rounds},
                        {"surviving_edges", result.survivors}}));
}

void print_graph_text(const GraphResult& result) {
  for (const Proof& proof : result.proofs)
    print("nonce {}: {}", result.task.nonce, to_string(proof));
}

class Solve final : public Command {
 public:
  Solve()
      : Command{{"solve", "Find the cycles of a range of graphs",
                 "corella solve --edge-bits 19 --range 100"}} {}
  void declare(SettingTable& table) override { run_.declare(table); }

  int run() override {
    const auto totals = run_.run(run_.json ? print_graph_json : print_graph_text);
    if (!run_.json) print_line(totals.text());
    return 0;
  }

 private:
  GraphRun run_;
};

}  // namespace

std::unique_ptr<Command> solve_command() { return std::make_unique<Solve>(); }

}  // namespace corella::cli
