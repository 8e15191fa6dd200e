#include "pow/chain.hpp"
#include "pow/difficulty.hpp"
#include "pow/keys.hpp"
#include "pow/pre_pow.hpp"
#include "pow/verify.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

TEST(Keys, FollowGrinsConvention) {
  EXPECT_EQ(grin_keys(Bytes{0}, 0),
            (Keys{0xf2f41b02a8b78751, 0xe1eccf543aea04c0, 0x63234d62c7114f75, 0x1e44d1dd4fcff4c7}));
}

TEST(Keys, TheNonceOverwritesTheEndOfATestHeader) {
  Bytes header(kTestHeaderBytes);
  header.back() = 0xff;
  EXPECT_EQ(test_keys(header, 7), test_keys({}, 7));
  header.front() = 1;
  EXPECT_NE(test_keys(header, 7), test_keys({}, 7));
}

TEST(Verify, AcceptsEveryKnownCycleAndNoNeighbour) {
  for (const auto& set : known_sets()) {
    for (const auto& [nonce, proofs] : set.proofs) {
      Proof proof = proofs.front();
      EXPECT_EQ(verify(set.keys_of(nonce), set.puzzle, proof), Verdict::ok);
      EXPECT_NE(verify(set.keys_of(nonce + 1), set.puzzle, proof), Verdict::ok);
      proof[nonce % proof.size()] ^= 1;
      EXPECT_NE(verify(set.keys_of(nonce), set.puzzle, proof), Verdict::ok);
    }
  }
}

TEST(Verify, NamesTheFirstFault) {
  const auto verdict = [](const Proof& proof) {
    return verify(test_keys({}, 3), kTinyPuzzle, proof);
  };
  EXPECT_EQ(verdict({}), Verdict::wrong_length);
  EXPECT_EQ(verdict({46, 120, 175, 182, 399, 601, 656, 1024}), Verdict::edge_too_big);
  EXPECT_EQ(verdict({120, 46, 175, 182, 399, 601, 656, 1024}), Verdict::not_ascending);
  EXPECT_EQ(verdict({46, 120, 175, 182, 399, 601, 656, 950}), Verdict::endpoint_mismatch);
}

TEST(Difficulty, PacksLittleEndianWithSpareBitsZero) {
  EXPECT_EQ(pack_proof({1, 0x3ff}, 10), (Bytes{0x01, 0xfc, 0x0f}));
}

TEST(Difficulty, WeighsGraphsAsTheNetworksDo) {
  EXPECT_EQ(graph_weight(32), 16384);
  EXPECT_EQ(graph_weight(31), 7936);
  EXPECT_EQ(graph_weight(15), 30);
}

TEST(PrePow, FieldsSurviveARoundTrip) {
  const HeaderFields fields{kMwcVersion, 2299310, 1685996367, {1, 2, 3}, 2072532872584027};
  EXPECT_EQ(read_pre_pow(make_pre_pow(fields)), fields);
}

TEST(Chain, EachWeighsGraphsByItsOwnRule) {
  const auto scales = [](Coin coin) {
    const HeaderFields header{.secondary_scaling = 13};
    const Chain& chain = chain_of(coin);
    return std::array{chain.weight_of(header, 15), chain.weight_of(header, 31),
                      chain.weight_of(header, 32), chain.share_scale(header, 31)};
  };
  EXPECT_THAT(scales(Coin::grin), testing::ElementsAre(30, 0, 16384, 1));
  EXPECT_THAT(scales(Coin::mwc), testing::ElementsAre(30, 7936, 1, 1));
  EXPECT_THAT(scales(Coin::epic), testing::ElementsAre(15360, 13, 16384, 13));
  EXPECT_TRUE(chain_of(Coin::epic).has_no_use_for({32}));
}

TEST(Chain, IsToldOnlyByAHeaderThatAgreesWithItsJob) {
  EXPECT_EQ(coin_of({.height = 7}, 7), Coin::grin);
  EXPECT_EQ(coin_of({.version = kMwcVersion, .height = 7, .secondary_scaling = 13}, 7), Coin::mwc);
  EXPECT_EQ(coin_of({.version = 6, .height = 7}, 7), Coin::unknown);
  EXPECT_EQ(coin_of({.height = 8}, 7), Coin::unknown);
  EXPECT_EQ(coin_of({.height = 7, .secondary_scaling = 13}, 7), Coin::unknown);
}

}  // namespace
}  // namespace corella::test
