#include "config/algorithm.hpp"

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

}  // namespace corella
