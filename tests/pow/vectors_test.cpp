#include <nlohmann/json.hpp>

#include "comms/stratum/codec.hpp"
#include "pow/chain.hpp"
#include "pow/difficulty.hpp"
#include "pow/keys.hpp"
#include "pow/pre_pow.hpp"
#include "pow/verify.hpp"
#include "testpool/node.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

using Json = nlohmann::json;

std::uint64_t number(const Json& value) {
  return value.is_string() ? std::stoull(value.get<std::string>()) : value.get<std::uint64_t>();
}

Bytes bytes(const Json& hex) { return must(from_hex(hex.get<std::string>())); }

Keys stated_keys(const Json& vector) {
  Keys keys{};
  for (std::size_t i = 0; i < keys.size(); ++i)
    keys.at(i) = std::stoull(vector["keys"][i].get<std::string>(), nullptr, 16);
  return keys;
}

Keys derived_keys(const Json& vector) {
  const auto nonce = number(vector["nonce"]);
  return vector["convention"] == "grin"
             ? grin_keys(bytes(vector["header"]), nonce)
             : test_keys(bytes(vector["header"]), static_cast<std::uint32_t>(nonce));
}

class GrinVectors : public testing::Test {
 protected:
  void SetUp() override {
    const auto text = vectors_text();
    if (!text) GTEST_SKIP() << "the vectors file is absent (CORELLA_VECTORS)";
    file_ = Json::parse(*text);
  }

  [[nodiscard]] std::vector<Json> all(std::initializer_list<const char*> sections) const {
    std::vector<Json> vectors;
    for (const char* section : sections)
      vectors.insert(vectors.end(), file_.at(section).begin(), file_.at(section).end());
    EXPECT_FALSE(vectors.empty());
    return vectors;
  }

 private:
  Json file_ = Json::object();
};

TEST_F(GrinVectors, SiphashMatches) {
  for (const auto& vector : all({"siphash"})) {
    EXPECT_EQ(siphash(stated_keys(vector), number(vector["input"])), number(vector["output"]));
  }
}

TEST_F(GrinVectors, BothConventionsGiveTheKeys) {
  for (const auto& vector : all({"keys", "valid_proofs", "mainnet_blocks"})) {
    EXPECT_EQ(derived_keys(vector), stated_keys(vector)) << vector["name"];
  }
}

TEST_F(GrinVectors, EndpointsMatch) {
  for (const auto& vector : all({"endpoints"})) {
    for (const auto& row : vector["edge_u_v"]) {
      for (const unsigned side : {0U, 1U}) {
        EXPECT_EQ(Graph(stated_keys(vector), {vector["edge_bits"]}).node(number(row[0]), side),
                  number(row[1 + side]));
      }
    }
  }
}

TEST_F(GrinVectors, EveryProofGetsItsVerdict) {
  for (const auto& vector : all({"valid_proofs", "invalid_proofs", "mainnet_blocks"})) {
    const auto verdict =
        verify(derived_keys(vector), {vector["edge_bits"], vector["proof_size"]}, vector["proof"]);
    EXPECT_EQ(name_of(verdict), vector["expect"].get<std::string>()) << vector["name"];
  }
}

TEST_F(GrinVectors, ProofsPackHashAndScore) {
  for (const auto& vector : all({"difficulty", "mainnet_blocks"})) {
    const Hash hash = chain_of(Coin::grin).proof_hash(vector["proof"], vector["edge_bits"]);
    EXPECT_EQ(pack_proof(vector["proof"], vector["edge_bits"]), bytes(vector["packed"]));
    EXPECT_EQ(to_hex(hash), vector["hash"].get<std::string>());
    EXPECT_EQ(difficulty_of(hash), number(vector["unscaled"]));
    EXPECT_EQ(difficulty_of(hash, number(vector["scale"])), number(vector["scaled"]));
  }
}

TEST_F(GrinVectors, DifficultyIsClampedAndRoundedLast) {
  for (const auto& vector : all({"hash_to_difficulty"})) {
    Hash hash{};
    std::ranges::copy(bytes(vector["hash_prefix"]), hash.begin());
    EXPECT_EQ(difficulty_of(hash, number(vector["scale"])), number(vector["difficulty"]));
  }
}

TEST_F(GrinVectors, HeaderFieldsAreRead) {
  for (const auto& block : all({"mainnet_blocks"})) {
    const auto fields = read_pre_pow(bytes(block["header"]));
    EXPECT_EQ(fields.height, number(block["height"]));
    EXPECT_EQ(to_hex(fields.previous_block), block["fields"]["previous"].get<std::string>());
    EXPECT_EQ(fields.total_difficulty, number(block["fields"]["total_difficulty"]));
  }
}

TEST_F(GrinVectors, TheTestPoolAnswersSubmitsAsTheNodeDoes) {
  for (const auto& vector : all({"stratum_submits"})) {
    const auto job = std::get<stratum::Job>(
        stratum::Codec{Family::cuckatoo}.read(vector["job"].get<std::string>()).back());
    testpool::Node node{{.share_difficulty = static_cast<std::uint64_t>(job.difficulty),
                         .network_difficulty = number(vector["network_difficulty"]),
                         .pre_pow = job.pre_pow},
                        {}};
    const auto request = must(stratum::read_call(Coin::grin, vector["submit"].get<std::string>()));
    auto share = must(request.share);
    const auto reply = stratum::answer_line(Coin::grin, request, node.judge(share).answer());
    EXPECT_EQ(Json::parse(reply), Json::parse(vector["reply"].get<std::string>()))
        << vector["name"];
  }
}

class TariVectors : public OnDevice {
 protected:
  void SetUp() override {
    const auto text = tari_vectors_text();
    if (!text) GTEST_SKIP() << "tari_vectors.json is absent (beside CORELLA_VECTORS)";
    file = Json::parse(*text);
    ASSERT_FALSE(file.at("edge_hashes").empty() || file.at("proofs").empty());
    OnDevice::SetUp();
  }

  static Keys keys_of(const Json& row) {
    return tari_keys(bytes(row["mining_hash"]), row["nonce"]);
  }

  static constexpr Puzzle kPuzzle = Puzzle::cuckaroo(29);
  Json file = Json::object();
};
INSTANTIATE_TEST_SUITE_P(On, TariVectors, testing::Values("cpu"), OnDevice::kind_of);

TEST_P(TariVectors, EdgeHashesMatch) {
  for (const auto& row : file["edge_hashes"]) {
    const std::uint64_t edge = row["edge"];
    EXPECT_EQ(hash_block(row["keys"], edge / kBlockEdges).at(edge % kBlockEdges),
              number(row["hash"]));
  }
}

TEST_P(TariVectors, ProofsVerifyHashAndScore) {
  for (const auto& row : file["proofs"]) {
    EXPECT_EQ(verify(keys_of(row), kPuzzle, row["proof"]), Verdict::ok);
    EXPECT_NE(verify(keys_of(row), {kPuzzle.edge_bits}, row["proof"]), Verdict::ok);
    const Hash hash = blake2b(pack_proof(row["proof"], kPuzzle.edge_bits));
    EXPECT_EQ(to_hex(hash), row["hash"].get<std::string>());
    EXPECT_EQ(tari_difficulty_of(hash), number(row["difficulty"]));
  }
}

class TariProofs : public TariVectors {};
INSTANTIATE_TEST_SUITE_P(On, TariProofs, testing::Values("opencl_gpu", "cuda"), OnDevice::kind_of);

TEST_P(TariProofs, AreFoundAgainFromTheirHashAndNonce) {
  const auto trimmer = open_trimmer(device(), options_for(kPuzzle));
  for (const auto& row : file["proofs"]) {
    EXPECT_THAT(proofs_in(*trimmer, kPuzzle, {keys_of(row)}),
                testing::Contains(row["proof"].get<Proof>()));
  }
}

TEST(TariDifficulty, TakesTheWholeHashAndIsCapped) {
  EXPECT_EQ(tari_difficulty_of({}), UINT64_MAX);
  EXPECT_EQ(tari_difficulty_of({0, 0, 0, 0, 0, 0, 0, 0, 0xff}), UINT64_MAX);
  EXPECT_EQ(tari_difficulty_of({0x80}), 1);  // where Grin's rule gives 2
  EXPECT_EQ(tari_difficulty_of({0, 0, 0, 0, 0, 0, 0, 1, 0x80}), UINT64_MAX / 3 * 2);
}

}  // namespace
}  // namespace corella::test
