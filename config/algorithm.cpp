#include "config/algorithm.hpp"

#include "pow/coin.hpp"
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

Puzzle parse_algorithm(std::string_view text) {
  const auto name = lower_case(trimmed(text));
  if (name == "grin") return {edge_bits_of(Coin::grin)};
  if (name == "mwc") return {edge_bits_of(Coin::mwc)};
  if (name == "epic") return {edge_bits_of(Coin::epic)};
  if (name == "tari" || name == "xtm") return kTari;
  for (const Family family : {Family::cuckatoo, Family::cuckaroo}) {
    for (unsigned bits = kMinEdgeBits; bits <= max_edge_bits(family); ++bits) {
      const Puzzle puzzle{.edge_bits = bits, .family = family};
      for (const auto spelling : spellings_of(puzzle)) {
        if (name == formatted("{}{}", spelling, bits)) return puzzle;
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

Puzzle parse_mined_algorithm(std::string_view text) {
  const Puzzle puzzle = parse_algorithm(text);
  if (puzzle.family == Family::cuckatoo) return puzzle;
  throw Error{Fault::usage,
              "Corella solves {0} (try `corella bench --algo {0}`), but does not speak the stratum "
              "of Tari's pools. Use --algo C32 for Grin, or C31 for MWC.",
              name_of(puzzle)};
}

}  // namespace corella
