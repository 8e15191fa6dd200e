#include <algorithm>
#include <utility>

#include "api/controls.hpp"
#include "api/metrics.hpp"
#include "api/site.hpp"
#include "api/status_json.hpp"
#include "comms/socks5.hpp"
#include "console/status_table.hpp"
#include "master/pools/session.hpp"
#include "master/rig/device_selection.hpp"
#include "master/shares/job_book.hpp"
#include "support/error.hpp"
#include "support/overloaded.hpp"
#include "testpool/node.hpp"
#include "tests/fuzz/targets.hpp"
#include "worker/work_source.hpp"

namespace corella::fuzz {
namespace {

using namespace std::chrono_literals;

constexpr Puzzle kPuzzle{10, 8};

Bytes fixed_pre_pow() { return make_pre_pow({.height = 1}); }

// A miner that hears the lines, two seconds apart, and answers every job with a share.
void hear_as_miner(const std::vector<std::string>& lines) {
  JobBook book{kPuzzle, 0};
  Ledger ledger;
  std::vector<stratum::Job> jobs;
  Time now;
  PoolSession session{
      {.user = "me", .password = "secret"},
      {.offers_cuckaroo = true},
      30s,
      {.send =
           [](const std::string& line) {
             require(stratum::read_call(Coin::grin, line) && line.find('\n') == std::string::npos,
                     "a node can read our lines");
           },
       .heard = [] {},
       .answered = [](stratum::Request,
                      Duration latency) { require(latency >= 0s, "a reply follows its request"); },
       .job =
           [&](const stratum::Job& job) { return jobs.push_back(job), std::optional<Parting>{}; },
       .other_algorithm = [](const auto&) { return std::optional<Parting>{}; },
       .settled =
           [&](const Finding& finding) {
             require(finding.reason.find("secret") == std::string::npos, "the password is masked");
             ledger.settle(finding.outcome.value_or(Outcome::unanswered));
           }},
      now};
  for (const auto& line : lines) {
    session.tick(now += 2s);
    if (session.receive(line, now)) break;
    session.keep_alive(now);
    for (const auto& job : std::exchange(jobs, {})) {
      book.add(job);
      const auto work = book.assign(false);
      require(work && work->nonce_count > 0 &&
                  formatted("{:016x}", work->first_nonce + work->nonce_count - 1)
                      .starts_with(to_hex(job.nonce_prefix)),
              "a job gives work within its prefix");
      ledger.open();
      session.submit({.share = {.height = job.height, .job_id = job.id}}, now);
    }
  }
  session.close();
  require(ledger.pending() == 0, "every share is settled once");
}

void hear_as_pool(Coin coin, const std::vector<std::string>& lines) {
  testpool::Node node{{.coin = coin, .proof_size = kPuzzle.proof_size}, {}};
  for (const auto& line : lines) {
    auto call = stratum::read_call(coin, line);
    if (!call) continue;
    const auto answer = call->share ? node.judge(*call->share).answer() : stratum::Done{};
    const auto heard =
        stratum::Codec{Family::cuckatoo}.read(stratum::answer_line(coin, *call, answer));
    require(call->method == "job" || std::holds_alternative<stratum::Reply>(heard.at(0)),
            "a miner can read the reply");
  }
}

void show(const protocol::Devices& listed) {
  MiningStatus status;
  for (const auto& [device, absence] : select_devices({.cpu_fallback = true}, listed)) {
    status.workers.push_back({.device = device.id, .name = device.name, .last_error = device.name});
  }
  auto lines = status_table(status, {}, false);
  for (const auto& line : lines) require(line.size() <= kStatusColumns, "the status fits");
  lines.push_back(api::status_json(status, "status"));
  for (const auto& line : split(api::metrics_text(status), "\n")) {
    require(line.starts_with("# ") || line.starts_with("corella_"), "text stays in its label");
  }
  for (const auto& line : lines) require(line == printable(line), "text cannot steer a terminal");
}

void act_on(const protocol::Message& message) {
  std::visit(Overloaded{[](const protocol::Devices& listed) { show(listed); },
                        [](const protocol::Job& job) {
                          WorkSource work;
                          work.assign(job, {});
                          require(!work.has_work({}) || work.take().nonce == job.first_nonce,
                                  "a job starts at its first nonce");
                        },
                        [](const protocol::Solution& solution) {
                          JobBook book{kPuzzle, 0};
                          book.add({1, "0", 1, fixed_pre_pow()});
                          const bool first_sent = !book.assess(solution).outcome;
                          require(!first_sent || book.assess(solution).outcome == Outcome::invalid,
                                  "no share is sent twice");
                        },
                        [](const auto&) {}},
             message);
}

}  // namespace

void stratum_lines(std::string_view input) {
  const auto lines = split(input, "\n");
  hear_as_miner(lines);
  for (const Coin coin : {Coin::grin, Coin::epic, Coin::tari}) hear_as_pool(coin, lines);
}

void worker_lines(std::string_view input) {
  for (const auto& line : split(input, "\n")) {
    try {
      const auto message = protocol::decode(line);
      const auto again = protocol::encode(message);
      require(protocol::encode(protocol::decode(again)) == again,
              "a message survives a round trip");
      act_on(message);
    } catch (const Error& error) {
      require(error.fault() == Fault::protocol || error.fault() == Fault::no_device,
              "a refusal has its kind");
    }
  }
}

void proxy_replies(std::string_view input) {
  Socks5Handshake handshake{{"pool.test", 3416}};
  try {
    for (auto step = Socks5Handshake::first_step();
         step.bytes_to_read > 0 && step.bytes_to_read <= input.size();) {
      const auto reply = input.substr(0, step.bytes_to_read);
      input.remove_prefix(reply.size());
      step = handshake.step_after(reply);
    }
  } catch (const Error& error) {
    require(error.fault() == Fault::network, "a bad proxy is a fault of the network");
  }
}

// A target, and on the next line what authorises it.
void control_request(std::string_view input) {
  const auto target = input.substr(0, input.find('\n'));
  const auto authorization = input.substr(std::min(target.size() + 1, input.size()));
  bool was_carried_out = false;
  const api::Controls controls{"secret", [&](api::Control) { was_carried_out = true; }};
  const HttpResponse answer = controls.answer({target, true, authorization});
  require(was_carried_out == (answer.status == 200), "the answer tells what was done");
  require(!was_carried_out || trimmed(authorization).ends_with("secret"), "it takes the token");
  require(answer.body.find("secret") == std::string::npos, "the token is never shown");

  api::Site site;
  site.update({.seconds = 5, .workers = {{}}}, {});
  require(!site.get({target}, {}).body.empty(), "every request gets an answer");
}

}  // namespace corella::fuzz
