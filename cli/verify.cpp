#include "pow/verify.hpp"

#include <iostream>
#include <limits>

#include "cli/common/proof_check.hpp"
#include "console/output.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

// Returns whether every line was valid.
bool verify_standard_input(const GraphOptions& graph) {
  std::ios::sync_with_stdio(false);
  std::cin.tie(nullptr);
  BatchCheck check{graph};
  bool all_are_valid = true;
  std::string line(BatchCheck::kLongestLine + 2, '\0');  // one more shows that it is too long
  while (std::cin.getline(line.data(), std::ssize(line)) || std::cin.gcount() > 0) {
    const std::string_view text{
        line.data(), static_cast<std::size_t>(std::cin.gcount() - (std::cin.good() ? 1 : 0))};
    if (std::cin.fail()) {
      std::cin.clear();
      std::cin.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    if (trimmed(text).empty()) continue;
    const Json verdict = check.judge(text);
    all_are_valid = all_are_valid && verdict["valid"] == true;
    print_line(json_text(verdict));
  }
  if (std::cin.bad())
    throw Error{Fault::system, "cannot read standard input. Give it a file or a pipe."};
  return all_are_valid;
}

void name_its_puzzle(const Proof& proof, const GraphOptions& graph) {
  const Keys keys = graph.keys_of(graph.first_nonce());
  for (const Family family : {Family::cuckatoo, Family::cuckaroo}) {
    for (unsigned edge_bits = max_edge_bits(family); edge_bits >= kMinEdgeBits; --edge_bits) {
      if (verify(keys, {edge_bits, static_cast<unsigned>(proof.size()), family}, proof) !=
          Verdict::ok)
        continue;
      return log::warning("It is valid with --algo {}{} --proof-size {}.",
                          family == Family::cuckaroo ? "CR" : "cuckatoo", edge_bits, proof.size());
    }
  }
}

class Verify final : public Command {
 public:
  Verify()
      : Command{{"verify", "Check a proof, and give its difficulty or the reason it fails",
                 "corella verify --edge-bits 10 --proof-size 8 --nonce 3 --proof "
                 "46,120,175,182,399,601,656,949"}} {}

  void declare(SettingTable& table) override {
    table.value("--proof", "I,J,...", "The edge indices, ascending, or their packed bytes in hex",
                [this](const auto& text) { proof_ = text; });
    table.toggle("--batch", "Check each JSON line of standard input", is_batch_);
    table.toggle("--json", "Print JSON", json_);
    graph_.declare(table);
  }

  int run() override {
    if (is_batch_ == proof_.has_value())
      throw Error{Fault::usage, "give either --proof I,J,... or --batch."};
    if (!proof_) return verify_standard_input(graph_) ? 0 : 1;
    const Proof proof = parse_proof(*proof_, graph_.puzzle());
    const Json verdict = verdict_on(proof, graph_);
    const bool is_valid = verdict["valid"];
    const auto word = [&](const char* member) { return verdict[member].get<std::string>(); };
    if (json_) {
      print_line(json_text(verdict));
    } else if (is_valid) {
      print("valid: difficulty {}, hash {}", json_text(verdict["difficulty"]), word("hash"));
    } else {
      print("invalid: {} ({})", word("message"), word("reason"));
    }
    if (!is_valid) name_its_puzzle(proof, graph_);
    return is_valid ? 0 : 1;
  }

 private:
  std::optional<std::string> proof_;
  bool is_batch_ = false;
  bool json_ = false;
  GraphOptions graph_;
};

}  // namespace

std::unique_ptr<Command> verify_command() { return std::make_unique<Verify>(); }

}  // namespace corella::cli
