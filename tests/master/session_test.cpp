#include "master/pools/session.hpp"

#include <random>

#include "tests/fixtures.hpp"

namespace corella::test {
namespace {

class Session : public testing::Test {
 public:
  std::string hear(const std::string& line) {
    return session.receive(line, now).value_or(Parting{}).reason;
  }
  void wait(Duration time) { session.tick(now += time); }
  void submit(std::uint64_t nonce) {
    session.submit({.share = {.job_id = "0", .nonce = nonce}}, now);
  }
  // The id of the last line sent.
  [[nodiscard]] std::string last_id() const {
    return must(stratum::read_call(Coin::grin, sent.back())).id;
  }

  Time now;
  std::vector<std::string> sent;
  std::vector<Finding> settled;
  std::vector<Duration> latencies;
  int jobs = 0;
  PoolSession session{
      {.user = "me", .password = "hunter2"},
      {},
      30s,
      {.send = [this](const auto& line) { sent.push_back(line); },
       .heard = [] {},
       .answered = [this](stratum::Request, Duration latency) { latencies.push_back(latency); },
       .job = [this](const auto&) { return ++jobs, std::optional<Parting>{}; },
       .settled = [this](const Finding& finding) { settled.push_back(finding); }},
      now};
};

TEST_F(Session, AsksForAJobOnceLoggedInAndSkipsThePlaceholder) {
  EXPECT_EQ(sent.size(), 1);
  hear(R"({"id":"1","method":"login","result":"ok"})");
  EXPECT_THAT(sent.back(), HasSubstr("getjobtemplate"));
  hear(stratum::job_line(job_at(0)));
  EXPECT_EQ(jobs, 0);
}

TEST_F(Session, TimesAReplyFromItsOwnRequest) {
  session.keep_alive(now);
  const auto first = last_id();
  session.keep_alive(now += 10s);
  now += 2s;
  hear(R"({"method":"keepalive","result":"ok","id":)" + first + "}");
  hear(R"({"method":"keepalive","result":"ok","id":"rig-7"})");
  EXPECT_THAT(latencies, testing::ElementsAre(12s, 2s));
}

TEST_F(Session, MatchesRepliesByIdOrElseByAge) {
  submit(1);
  submit(2);
  submit(3);
  hear(R"({"id":)" + last_id() + R"(,"error":{"code":-32503,"message":"late"}})");
  hear(R"({"id":"rig-7","method":"submit","result":"blockfound - 00"})");
  hear(R"({"id":null,"method":"submit","result":false})");
  ASSERT_EQ(settled.size(), 3);
  EXPECT_TRUE(settled[0].share.nonce == 3 && settled[0].outcome == Outcome::stale);
  EXPECT_TRUE(settled[1].share.nonce == 1 && settled[1].outcome == Outcome::accepted &&
              settled[1].block);
  EXPECT_TRUE(settled[2].share.nonce == 2 && settled[2].outcome == Outcome::rejected);
}

TEST_F(Session, ALateReplyIsNotTakenForTheNextShares) {
  hear(stratum::job_line(job_at(1)));
  submit(1);
  const auto late = R"({"method":"submit","result":"ok","id":)" + last_id() + "}";
  wait(31s);
  submit(2);
  hear(late);
  ASSERT_EQ(settled.size(), 1);
  EXPECT_EQ(settled[0].outcome, Outcome::unanswered);
}

TEST_F(Session, ReadsARefusalOfSeveralLinesBeforeItsLastLineEnds) {
  for (const char* line : {"{  ", R"(  "id":"5",)", R"(  "method":"login",)", R"(  "error":{)",
                           R"(    "code":-32500,)", R"(    "message":"login incorrect")"}) {
    EXPECT_EQ(hear(line), "");
  }
  const Parting parting = must(session.receive("  }", now));
  EXPECT_THAT(parting.reason, HasSubstr(R"("login incorrect" (-32500))"));
  EXPECT_EQ(parting.cause, Parting::Cause::refused_login);
  hear("}" + stratum::job_line(job_at(1)));
  EXPECT_EQ(jobs, 1);
}

TEST_F(Session, AnUnfinishedMessageDoesNotSwallowTheNext) {
  hear(R"({"id":"Stratum","meth)");
  hear("more garbage");
  hear(stratum::job_line(job_at(1)));
  EXPECT_EQ(jobs, 1);
}

TEST_F(Session, NamesTheAlgorithmOnceANodeObjects) {
  session.ask_for_job(now);
  EXPECT_THAT(sent.back(), HasSubstr(R"("params":null)"));
  const std::string objection = R"({"id":"2","method":"getjobtemplate","error":{"code":-32600}})";
  hear(objection);
  EXPECT_THAT(sent.back(), HasSubstr(R"("params":{"algorithm":"cuckoo"})"));
  const auto requests = sent.size();
  hear(objection);
  EXPECT_EQ(sent.size(), requests);
}

TEST_F(Session, NeverQuotesThePassword) {
  EXPECT_THAT(
      hear(R"({"id":"1","method":"login","error":{"code":-32500,"message":"bad hunter2hunter2"}})"),
      HasSubstr("\"bad ******\""));
}

TEST_F(Session, NeverQuotesThePasswordAsJsonEscapesIt) {
  for (const char* error : {R"("bad h\\\"\\u00e5ter")", R"({"pass":"h\"\u00e5ter"})"}) {
    PoolSession other{{.user = "me", .password = "h\"\u00e5ter"},
                      {},
                      30s,
                      {.send = [](const auto&) {}, .heard = [] {}, .answered = [](auto, auto) {}},
                      now};
    const auto line = formatted(R"({{"id":"1","method":"login","error":{}}})", error);
    EXPECT_THAT(must(other.receive(line, now)).reason,
                testing::AllOf(HasSubstr("***"), testing::Not(HasSubstr("ter"))));
  }
}

TEST_F(Session, SettlesEachShareOnceUnderAnyOrderOfEvents) {
  std::mt19937 random{4};
  std::uint64_t submitted = 0;
  for (int event = 0; event < 5000; ++event) {
    const auto id = formatted(R"({{"method":"submit","id":"{}")", sent.size() - (random() % 4));
    const std::array replies{id + R"(,"result":"ok"})", id + R"(,"error":"no"})", id + "}"};
    const auto choice = random() % 8;
    if (choice < 4) submit(submitted++);
    if (choice == 4) wait(1s * (random() % 20));
    if (choice > 4) hear(replies.at(choice - 5));
  }
  session.close();
  std::vector<int> times_settled(submitted);
  for (const auto& finding : settled)
    times_settled.at(finding.share.nonce) += finding.outcome ? 1 : 2;
  EXPECT_THAT(times_settled, testing::Each(1));
}

}  // namespace
}  // namespace corella::test
