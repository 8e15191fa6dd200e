#include "pow/verify.hpp"

#include "cli/common/options.hpp"
#include "config/values.hpp"
#include "console/output.hpp"
#include "pow/chain.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

class Verify final : public Command {
 public:
  Verify()
      : Command{{"verify", "Check a proof, and give its difficulty or the reason it fails",
                 "corella verify --edge-bits 10 --proof-size 8 --nonce 3 --proof "
                 "46,120,175,182,399,601,656,949"}} {}

  void declare(SettingTable& table) override {
    table.value("--proof", "I,J,...", "The edge indices, ascending", [this](const auto& text) {
      Proof proof;
      for (const auto& edge : split(text, ",[] \t\r\n"))
        proof.push_back(parse_integer("--proof", edge));
      proof_ = std::move(proof);
    });
    table.toggle("--json", "Print JSON", json_);
    graph_.declare(table);
  }

  int run() override {
    if (!proof_) throw Error{Fault::usage, "there is nothing to verify. Give --proof I,J,..."};
    graph_.require_graphs(1);
    const Verdict verdict = verify(graph_.keys_of(graph_.first_nonce()), graph_.puzzle(), *proof_);
    if (verdict != Verdict::ok) {
      print_line(json_ ? json_text({{"valid", false},
                                    {"reason", name_of(verdict)},
                                    {"message", explanation_of(verdict)}})
                       : formatted("invalid: {} ({})", explanation_of(verdict), name_of(verdict)));
      return 1;
    }
    const Puzzle puzzle = graph_.puzzle();
    const Chain& chain = chain_of(graph_.coin());
    const Hash hash = chain.proof_hash(*proof_, puzzle.edge_bits);
    const auto difficulty =
        chain.difficulty_of(hash, chain.share_scale(graph_.header(), puzzle.edge_bits));
    print_line(
        json_ ? json_text({{"valid", true}, {"difficulty", difficulty}, {"hash", to_hex(hash)}})
              : formatted("valid: difficulty {}, hash {}", difficulty, to_hex(hash)));
    return 0;
  }

 private:
  std::optional<Proof> proof_;
  bool json_ = false;
  GraphOptions graph_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace corella::cli
