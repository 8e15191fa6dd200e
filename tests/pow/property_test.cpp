#include <algorithm>

#include "pow/verify.hpp"
#include "tests/property.hpp"

namespace corella::test {
namespace {

TEST(ProofProperty, AnyMutationFails) {
  const auto sets = known_sets();
  for_all([&] {
    const KnownSet& set = sets[any_below(sets.size())];
    const auto& [nonce, proofs] = *std::next(set.proofs.begin(), any_below(std::ssize(set.proofs)));
    const Keys keys = set.keys_of(nonce);
    const Proof& proof = proofs.front();
    RC_ASSERT(verify(keys, set.puzzle, proof) == Verdict::ok);

    const auto place = any_below(proof.size());
    const auto other = (place + 1 + any_below(proof.size() - 1)) % proof.size();
    const auto edges = edge_count(set.puzzle.edge_bits);
    std::vector mutants(7, proof);
    mutants[0][place] ^= 1ULL << any_below(64U);
    mutants[1][place] += edges;
    mutants[2][place] = proof[other];
    mutants[3][place] = (proof[place] + 1 + any_below(edges - 1)) % edges;
    std::ranges::sort(mutants[3]);
    std::swap(mutants[4][place], mutants[4][other]);
    mutants[5].resize(place);
    mutants[6].push_back(any_below(edges));
    for (const Proof& mutant : mutants) {
      // With a duplicate edge, a mutant can be another of the graph's proofs.
      RC_ASSERT(verify(keys, set.puzzle, mutant) != Verdict::ok ||
                std::ranges::count(proofs, mutant) > 0);
    }

    Keys other_keys = keys;
    other_keys.at(any_below(keys.size())) ^= 1ULL << any_below(64U);
    RC_ASSERT(verify(other_keys, set.puzzle, proof) != Verdict::ok);
  });
}

}  // namespace
}  // namespace corella::test
