#include "config/algorithm.hpp"

#include "config/field.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr Puzzle kTari = Puzzle::cuckaroo(29);

// Less the size. For the sizes that are mined, these include other miners' names.
std::vector<std::string_view> spellings_of(const Puzzle& puzzle) {
  if (puzzle == kTari) return {"cr", "cuckaroo", "xtm-c", "tari-c"};
  if (puzzle.family == Family::cuckaroo) return {"cr", "cuckaroo"};
  if (!puzzle.has_mined_size()) return {"cuckatoo"};
  return {"c", "cuckatoo", "cuckootoo", "grin", "grin-c", "grin-at", "mwc", "mwc-c"};
}

}  // namespace

Coin Algorithm::coin() const {
  if (puzzle.family == Family::cuckaroo) return Coin::tari;
  return named_coin.value_or(puzzle.edge_bits == chain_of(Coin::mwc).puzzle.edge_bits ? Coin::mwc
                                                                                      : Coin::grin);
}

Algorithm parse_algorithm(std::string_view text) {
  const auto name = lower_case(trimmed(text));
  for (const Chain& chain : known_chains()) {
    if (name == lower_case(chain.ticker) || name == lower_case(chain.name))
      return {chain.puzzle, chain.coin};
  }
  for (const Family family : {Family::cuckatoo, Family::cuckaroo}) {
    for (unsigned bits = kMinEdgeBits; bits <= max_edge_bits(family); ++bits) {
      const Puzzle puzzle{.edge_bits = bits, .family = family};
      for (const auto spelling : spellings_of(puzzle)) {
        if (name == formatted("{}{}", spelling, bits)) return {puzzle};
      }
      if (family == Family::cuckaroo && name == formatted("c{}", bits)) {
        throw Error{
            Fault::usage,
            "C{0} could mean two puzzles. Write --algo CR{0} for Cuckaroo, which Tari uses, "
            "or --algo cuckatoo{0} (the same as --edge-bits {0}) for Cuckatoo.",
            bits};
      }
    }
  }
  throw Error{Fault::usage,
              "Corella does not solve \"{}\". Use --algo C32 for Grin, C31 for MWC, or CR29 for "
              "Tari. CR10 to CR28 are for tests.",
              printable(text)};
}

void AlgorithmChoice::declare(SettingTable& table) {
  const auto choose = [this](const Algorithm& algorithm) {
    if (named && named->puzzle != algorithm.puzzle)
      throw Error{Fault::usage, "--algo, --coin and --edge-bits disagree. Give only one."};
    if (!named || algorithm.named_coin) named = algorithm;
  };
  const auto by_name = [choose](const std::string& text) { choose(parse_algorithm(text)); };
  table
      .value("--algo,-a", "NAME", "CR29 for Tari, C32 for Grin, C31 for MWC and Epic Cash", by_name)
      .replaces({"coin", "edge-bits"})
      .basic()
      .reloaded()
      .shown_as("algo", [this] { return named ? Json(name_of(named->puzzle)) : Json(); });
  table.value("--coin", "NAME", "The same by its coin: XTM, GRIN, MWC or EPIC", by_name)
      .replaces({"algo", "edge-bits"})
      .basic()
      .reloaded()
      .shown_as("algo");
  table
      .value("--edge-bits", "N", "A Cuckatoo graph of 2^N edges; 10 to 32 (32)",
             [this, choose](const auto& text) {
               choose({{.edge_bits = whole_number(kMinEdgeBits, kMaxEdgeBits)("--edge-bits", text),
                        .family = puzzle().family}});
             })
      .replaces({"algo", "coin"})
      .reloaded()
      .shown_as("algo");
}

void AlgorithmChoice::declare_proof_size(SettingTable& table) {
  field(table, "--proof-size", "L", "Edges in a cycle; even (42)", proof_size,
        [](const auto& flag, const auto& text) {
          const unsigned size = whole_number(2, UINT32_MAX - 1)(flag, text);
          if (size % 2 == 0) return size;
          throw Error{Fault::usage, "{}: {} is odd, and every cycle here is even. Try {}.", flag,
                      size, size + 1};
        });
}

}  // namespace corella
