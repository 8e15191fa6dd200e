#include <random>

#include "comms/stratum/codec.hpp"
#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

stratum::Message read(std::string_view line) {
  const auto messages = stratum::Codec{Family::cuckatoo}.read(line);
  return messages.empty() ? stratum::Garbage{} : messages.front();
}

template <class Kind>
bool is(std::string_view line) {
  return std::holds_alternative<Kind>(read(line));
}

TEST(Stratum, ASubmitKeepsItsNonceExactAndItsJobIdAsItCame) {
  EXPECT_EQ(stratum::Codec{Family::cuckatoo}.share(7, {9, "\"a1\"", 32, UINT64_MAX, {1, 2}}),
            R"({"id":"7","jsonrpc":"2.0","method":"submit","params":{"edge_bits":32,"height":9,)"
            R"("job_id":"a1","nonce":18446744073709551615,"pow":[1,2]}})");
}

TEST(Stratum, TheNodeHangsUpOnWhatDoesNotFit) {
  EXPECT_TRUE(
      stratum::read_call(Coin::grin, R"({"id":4294967295,"jsonrpc":"","method":"status"})"));
  for (const char* line : {"", "[]", R"({"id":"1","method":"status"})",
                           R"({"id":-1,"jsonrpc":"2.0","method":"status"})",
                           R"({"id":4294967296,"jsonrpc":"2.0","method":"status"})",
                           R"({"jsonrpc":"2.0","method":"status"})"}) {
    EXPECT_FALSE(stratum::read_call(Coin::grin, line)) << line;
  }
}

TEST(Stratum, AJobsNumbersMayBeSpeltInAnyWayAndOneThatCannotBeReadIsThePoolsFault) {
  const auto job_with = [](std::string_view difficulty) {
    return formatted(
        R"({{"method":"job","params":{{"height":"7","job_id":0,"pre_pow":"{}","difficulty":{}}}}})",
        to_hex(job_at(7).pre_pow), difficulty);
  };
  for (const char* spelling : {"1000", "1000.0", "1e3", R"("1000")", R"(" 1000.0 ")"}) {
    const auto job = std::get<stratum::Job>(read(job_with(spelling)));
    EXPECT_EQ(std::pair(job.height, job.difficulty), std::pair(std::uint64_t{7}, 1000.0))
        << spelling;
  }
  EXPECT_EQ(std::get<stratum::Job>(read(job_with("1.5"))).difficulty, 1.5);
  EXPECT_EQ(std::get<stratum::Job>(read(job_with("null"))).difficulty, 1);
  for (const char* spelling : {"-1", "1e20", "true", R"("")", R"("[1]")", R"("x")"}) {
    EXPECT_TRUE(is<stratum::Unusable>(job_with(spelling))) << spelling;
  }
}

std::string tari_job(std::string_view members) {
  return formatted(R"({{"method":"job","params":{{"job_id":"2","blob":"{}",{}}}}})",
                   std::string(64, 'a'), members);
}

TEST(TariStratum, ALoginGivesTheJobWhoseTermsLaterOnesKeep) {
  stratum::Codec codec{Family::cuckatoo};
  const auto messages = codec.read(formatted(
      R"({{"id":1,"error":null,"result":{{"id":"s7","status":"OK","job":{{"blob":"{}","algo":"cuckaroo",)"
      R"("height":300001,"job_id":"1","target":"5555555555555555","xn":"00ab"}}}}}})",
      std::string(64, '0')));
  ASSERT_EQ(messages.size(), 2);
  const auto job = std::get<stratum::Job>(codec.read(tari_job(R"("algo":"C29")")).at(0));
  EXPECT_EQ(std::tuple(job.coin, job.height, job.difficulty, to_hex(job.nonce_prefix)),
            std::tuple(Coin::tari, 300001UL, 3.0, "00ab"));
  EXPECT_EQ(codec.share(
                2, {.job_id = job.id, .nonce = 0xab00000000000c, .proof = {1, 2}, .hash = {0xfe}}),
            R"({"id":2,"jsonrpc":"2.0","method":"submit","params":{"id":"s7","job_id":"2",)"
            R"("nonce":"00ab00000000000c","pow":[1,2],"result":"fe)" +
                std::string(62, '0') + R"("}})");
  EXPECT_EQ(codec.keepalive(3),
            R"({"id":3,"jsonrpc":"2.0","method":"keepalived","params":{"id":"s7"}})");
}

TEST(TariStratum, ATargetGivesAWholeDifficultyThatIsNeverTooLow) {
  for (const auto& [target, difficulty] : {std::pair{"ffffffffffffffff", 1},
                                           {"EFA7C64B37894100", 1000},
                                           {"ffffff7f", 2},
                                           {"6666666666666666", 3}}) {
    EXPECT_EQ(
        std::get<stratum::Job>(read(tari_job(formatted(R"("target":"{}")", target)))).difficulty,
        difficulty);
  }
}

TEST(TariStratum, AJobThatCannotBeMinedIsThePoolsFaultInWords) {
  for (const auto& [members, words] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"("algo":"rx/0")", "RandomX"},
           {R"("seed_hash":"00")", "RandomX"},
           {R"("algo":"SHA3X")", "SHA3x"},
           {R"("algo":"kawpow")", "kawpow"},
           {R"("height":1)", "readable target"},
           {R"("target":"0000000000000000")", "readable target"},
           {R"("target":7)", "readable target"},
           {R"("blob":"00")", "blob of 1 bytes"},
           {R"("blob":"xy")", "readable blob"},
           {R"("target":"ffffffff","xn":"abc")", "readable nonce prefix"},
           {R"("target":"ffffffff","xn":"0102030405")", "too few nonces"}}) {
    EXPECT_THAT(std::get<stratum::Unusable>(read(tari_job(members))).advice, HasSubstr(words));
  }
}

TEST(TariStratum, RefusalsAreToldApartByTheirTexts) {
  using Kind = stratum::Refusal::Kind;
  for (const auto& [text, kind] : {std::pair{"Block outdated", Kind::stale},
                                   {"Block expired", Kind::stale},
                                   {"Invalid job ID: ", Kind::stale},
                                   {"Duplicate share", Kind::duplicate},
                                   {"Duplicate nonce ", Kind::duplicate},
                                   {"Low difficulty share", Kind::too_easy},
                                   {"No active block template", Kind::syncing},
                                   {"Invalid Nonce 00", Kind::other},
                                   {"Unauthenticated", Kind::login}}) {
    for (const auto& error :
         {formatted(R"("{}")", text), formatted(R"({{"code":-1,"message":"{}"}})", text)}) {
      const auto reply =
          std::get<stratum::Reply>(read(formatted(R"({{"id":3,"result":"7","error":{}}})", error)));
      EXPECT_TRUE(must(reply.refusal).kind == kind && !must(reply.refusal).code) << error;
    }
  }
  for (const char* line :
       {R"({"id":2,"error":"","result":true})", R"({"id":2,"result":{"status":"OK"}})"}) {
    const auto reply = std::get<stratum::Reply>(read(line));
    EXPECT_TRUE(reply.has_result && !reply.refusal);
  }
}

TEST(Stratum, ARefusalMayStandInTheResult) {
  using Kind = stratum::Refusal::Kind;
  const auto refusal_for = [](std::string_view result) {
    const auto line = formatted(R"({{"id":3,"error":null,"result":{}}})", result);
    return std::get<stratum::Reply>(read(line)).refusal;
  };
  for (const auto& [result, kind] : {std::pair{R"({"status":"REJECTED"})", Kind::other},
                                     {R"({"status":"INVALID"})", Kind::other},
                                     {R"({"status":"error"})", Kind::other},
                                     {R"({"status":false})", Kind::other},
                                     {R"({"status":"stale"})", Kind::stale},
                                     {R"("rejected")", Kind::other},
                                     {R"("Rejected: duplicate")", Kind::duplicate}})
    EXPECT_EQ(must(refusal_for(result)).kind, kind) << result;
  for (const char* result : {R"("ok")", R"("accepted")", R"("blockfound - 0fa1")",
                             R"({"status":"KEEPALIVED"})", R"({"rejected":0,"stale":0})"})
    EXPECT_FALSE(refusal_for(result)) << result;
}

TEST(Stratum, DeepNestingIsGarbage) {
  const auto nested = [](std::size_t depth) {
    return "{\"result\":" + std::string(depth, '[') + std::string(depth, ']') + "}";
  };
  EXPECT_TRUE(is<stratum::Reply>(nested(8)));
  EXPECT_TRUE(is<stratum::Garbage>(nested(30'000)));
}

TEST(Messages, SurviveAnyDamage) {
  std::mt19937 random{3};
  const std::array lines{
      stratum::job_line(job_at(5)),
      stratum::answer_line(Coin::grin, {"1", "submit"}, stratum::ErrorCode::too_late),
      stratum::Codec{Family::cuckatoo}.share(1, {1, "0", 32, 5, {1}}),
      protocol::encode(protocol::Solution{1, 2, {3}})};
  const std::string_view alphabet{"{}[]\":,-.0123456789enul\\ \xff\0", 27};
  int understood = 0;
  for (int trial = 0; trial < 20'000; ++trial) {
    auto line = lines.at(random() % lines.size());
    line.replace(random() % line.size(), random() % 3, random() % 3,
                 alphabet[random() % alphabet.size()]);
    understood += is<stratum::Garbage>(line) && !stratum::read_call(Coin::grin, line) ? 0 : 1;
    EXPECT_THAT(error_of([&] { return protocol::decode(line); }),
                testing::AnyOf("no error", HasSubstr("protocol: ")));
  }
  EXPECT_GT(understood, 1000);
}

TEST(WorkerProtocol, EveryMessageSurvivesARoundTrip) {
  using namespace protocol;
  for (const auto& message : std::vector<Message>{
           Hello{1, "t"}, Devices{{{"cuda:0", "card", 8, 0}, {"cpu"}}, {"why"}},
           Ready{"cpu", "n", "p"}, Progress{Activity::mining, 1, 2, 3}, Switched{4, 1.5},
           Solution{1, UINT64_MAX, {5, 6}}, Welcome{1, 32, 42},
           Job{1, Bytes{0xab}, UINT64_MAX, 2, true}, Pause{}, Failure{"hang", "m"}}) {
    const auto line = encode(message);
    EXPECT_EQ(decode(line).index(), message.index());
    EXPECT_EQ(encode(decode(line)), line);
  }
}

TEST(WorkerProtocol, IgnoresWhatIsNewAndRefusesInexactNumbers) {
  EXPECT_TRUE(std::holds_alternative<protocol::Unknown>(protocol::decode(R"({"type":"weather"})")));
  EXPECT_TRUE(
      std::holds_alternative<protocol::Pause>(protocol::decode(R"({"type":"pause","why":1})")));
  for (const std::string nonce : {"-1", "1e19", "18446744073709551616", "\"1\"", "null"}) {
    EXPECT_THAT(error_of([&] {
                  return protocol::decode(R"({"type":"solution","job":1,"proof":[],"nonce":)" +
                                          nonce + "}");
                }),
                HasSubstr("\"nonce\""));
  }
}

}  // namespace
}  // namespace corella::test
