#include "cli/common/options.hpp"
#include "config/algorithm.hpp"
#include "config/field.hpp"
#include "config/mining.hpp"
#include "console/output.hpp"
#include "pow/keys.hpp"
#include "support/error.hpp"
#include "testpool/server.hpp"

namespace corella::cli {
namespace {

std::string result_of(const testpool::Judgement& judgement) {
  if (judgement.error)
    return judgement.error == stratum::ErrorCode::too_late ? "stale" : "rejected";
  return judgement.block ? "block" : "accepted";
}

void print_judgement_json(const std::string& login, const stratum::Share& share,
                          const testpool::Judgement& judgement) {
  print_line(
      json_text({{"event", "share"},
                 {"result", result_of(judgement)},
                 {"code", judgement.error ? Json(static_cast<int>(*judgement.error)) : Json()},
                 {"login", login},
                 {"height", share.height},
                 {"nonce", share.nonce},
                 {"edge_bits", share.edge_bits},
                 {"difficulty", judgement.difficulty},
                 {"hash", judgement.hash ? Json(to_hex(*judgement.hash)) : Json()},
                 {"duplicate", judgement.duplicate}}));
}

void print_judgement_text(Coin coin, const std::string& login, const stratum::Share& share,
                          const testpool::Judgement& judgement) {
  const auto detail = judgement.error ? std::string{stratum::words_for(coin, *judgement.error)}
                                      : formatted("difficulty {}, hash {}", judgement.difficulty,
                                                  to_hex(judgement.hash.value_or(Hash{})));
  print("{}{}: \"{:.80}\", {}, height {}, nonce {}: {}", result_of(judgement),
        judgement.duplicate ? " again" : "", printable(login),
        name_of(Puzzle{.edge_bits = share.edge_bits, .family = chain_of(coin).puzzle.family}),
        share.height, share.nonce, detail);
}

Bytes parse_header(std::string_view text, Coin coin) {
  Bytes header = parse_hex("--pre-pow", text);
  const std::size_t usual = coin == Coin::tari ? kMiningHashBytes : kPrePowBytes;
  const bool fits = coin == Coin::epic ? is_epic_pre_pow(header) : header.size() == usual;
  if (fits && (coin == Coin::tari || read_pre_pow(header).height > 0)) return header;
  throw Error{Fault::usage,
              "--pre-pow: give a header of {} bytes{} (this has {}) at a height above 0.", usual,
              coin == Coin::epic ? " and 9 for each algorithm" : "", header.size()};
}

class Pool final : public Command {
 public:
  Pool()
      : Command{{"pool", "Run a test pool that checks shares as a real one does",
                 "corella pool --port 3416"}} {}

  void declare(SettingTable& table) override {
    table.value("--listen", "HOST:PORT", "Where to listen (127.0.0.1:3416)",
                [this](const auto& text) { address_ = parse_address("--listen", text, 0); });
    table.value("--port", "N", "The port alone; 0 takes any free one",
                [this](const auto& text) { address_.port = parse_port("--port", text, 0); });
    table.value("--algo,--coin", "NAME",
                "The chain to imitate: GRIN, MWC, EPIC, XTM or its algorithm (GRIN)",
                [this](const auto& text) { rules_.coin = parse_algorithm(text).coin(); });
    table.value("--pre-pow,--mining-hash", "HEX", "Serve this header for ever, not a moving chain",
                [this](const auto& text) { rules_.pre_pow = parse_header(text, rules_.coin); });
    const auto above_zero = [](const auto& flag, const auto& text) {
      return parse_integer(flag, text, 1);
    };
    field(table, "--difficulty", "D", "The least difficulty of a share (1)",
          rules_.share_difficulty, above_zero);
    field(table, "--network-difficulty", "D", "The least scaled difficulty of a block (16384000)",
          rules_.network_difficulty, above_zero);
    field(table, "--block-seconds", "S", "How often the tip moves (60)", rules_.block_time,
          parse_time);
    field(table, "--edge-bits", "N", "The smallest graph to accept (10)", rules_.min_edge_bits,
          whole_number(kMinEdgeBits, kMaxEdgeBits));
    algorithm_.declare_proof_size(table);
    table.toggle("--json", "Print JSON, one value a line", json_);
  }

  int run() override {
    rules_.proof_size = algorithm_.proof_size;
    EventLoop loop;
    const testpool::Server server{loop, address_, rules_, [this](const auto&... share) {
                                    json_ ? print_judgement_json(share...)
                                          : print_judgement_text(rules_.coin, share...);
                                  }};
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
  AlgorithmChoice algorithm_;
  testpool::Rules rules_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> pool_command() { return std::make_unique<Pool>(); }

}  // namespace corella::cli
