
#include "cli/options.hpp"
#include "cli/output.hpp"
#include "config/algorithm.hpp"
#include "config/mining.hpp"
#include "config/values.hpp"
#include "support/error.hpp"
#include "support/json.hpp"
#include "testpool/server.hpp"

namespace corella::cli {
namespace {

std::string result_of(const testpool::Judgement& judgement) {
  if (judgement.error) return judgement.error == stratum::kTooLate ? "stale" : "rejected";
  return judgement.block ? "block" : "accepted";
}

void print_judgement_json(const std::string& login, const stratum::Share& share,
                          const testpool::Judgement& judgement) {
  print_line(json_text({{"event", "share"},
                        {"result", result_of(judgement)},
                        {"code", judgement.error ? Json(int{*judgement.error}) : Json()},
                        {"login", login},
                        {"height", share.height},
                        {"nonce", share.nonce},
                        {"edge_bits", share.edge_bits},
                        {"difficulty", judgement.difficulty},
                        {"hash", judgement.hash ? Json(to_hex(*judgement.hash)) : Json()},
                        {"duplicate", judgement.duplicate}}));
}

void print_judgement_text(const std::string& login, const stratum::Share& share,
                          const testpool::Judgement& judgement) {
  const auto detail = judgement.error ? std::string{stratum::message_of(*judgement.error)}
                                      : formatted("difficulty {}, hash {}", judgement.difficulty,
                                                  to_hex(judgement.hash.value_or(Hash{})));
  print("{}{}: \"{:.80}\", C{}, height {}, nonce {}: {}", result_of(judgement),
        judgement.duplicate ? " again" : "", printable(login), share.edge_bits, share.height,
        share.nonce, detail);
}

class Pool final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"pool", "Run a test pool that checks shares as Grin's node does",
            "corella pool --port 3416"};
  }

  void declare(Flags& flags) override {
    flags.value("--listen", "HOST:PORT", "Where to listen (127.0.0.1:3416)",
                [this](const auto& text) { address_ = parse_address("--listen", text, 0); });
    flags.value("--port", "N", "The port alone; 0 takes any free one",
                [this](const auto& text) { address_.port = parse_port("--port", text, 0); });
    flags.value("--pre-pow", "HEX", "Serve this header for ever, not a moving chain",
                [this](const auto& text) {
                  const auto pre_pow = parse_hex("--pre-pow", text);
                  if (pre_pow.size() != kPrePowBytes || read_pre_pow(pre_pow).height == 0) {
                    throw Error{
                        Fault::usage,
                        "--pre-pow: give a header of {} bytes (this has {}) at a height above 0.",
                        kPrePowBytes, pre_pow.size()};
                  }
                  rules_.pre_pow = pre_pow;
                });
    flags.value("--algo,--coin", "NAME", "C32 to serve Grin's headers, C31 for MWC's (C32)",
                [this](const auto& text) {
                  rules_.header_version =
                      testpool::header_version_for(parse_mined_algorithm(text).edge_bits);
                });
    flags.value("--difficulty", "D", "The least difficulty of a share (1)",
                [this](const auto& text) {
                  rules_.share_difficulty = parse_integer("--difficulty", text, 1);
                });
    flags.value("--network-difficulty", "D", "The least scaled difficulty of a block (16384000)",
                [this](const auto& text) {
                  rules_.network_difficulty = parse_integer("--network-difficulty", text, 1);
                });
    flags.value("--block-seconds", "S", "How often the tip moves (60)", [this](const auto& text) {
      rules_.block_time = from_seconds(parse_seconds("--block-seconds", text));
    });
    flags.value("--edge-bits", "N", "The smallest graph to accept (10)", [this](const auto& text) {
      rules_.min_edge_bits =
          static_cast<unsigned>(parse_integer("--edge-bits", text, kMinEdgeBits, kMaxEdgeBits));
    });
    declare_proof_size(flags, rules_.proof_size);
    flags.toggle("--json", "Print JSON, one value a line", json_);
  }

  int run() override {
    EventLoop loop;
    const testpool::Server server{loop, address_, rules_,
                                  json_ ? print_judgement_json : print_judgement_text};
    loop.on_interrupt([&] { loop.stop(); });
    const auto address = to_string(server.address());
    print_line(
        json_ ? json_text(
                    {{"event", "listening"}, {"address", address}, {"port", server.address().port}})
              : formatted("listening on {}", address));
    loop.run();
    return 0;
  }

 private:
  Address address_{"127.0.0.1", 3416};
  testpool::Rules rules_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> pool_command() { return std::make_unique<Pool>(); }

}  // namespace corella::cli
