#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "comms/stratum/codec.hpp"
#include "config/pools.hpp"
#include "master/pools/parting.hpp"
#include "master/shares/finding.hpp"

namespace corella {

// The stratum dialogue over one open connection: it pairs replies with requests, and judges no one.
// It has no socket: lines and times come in, and callbacks go out.
class PoolSession {
 public:
  struct Callbacks {
    std::function<void(const std::string& line)> send;
    std::function<void()> heard;  // any stratum
    std::function<void(stratum::Request, Duration latency)> answered;
    // These two return why the connection must close, if it must.
    std::function<std::optional<Parting>(const stratum::Job&)> job;
    std::function<std::optional<Parting>(const stratum::OtherAlgorithm&)> other_algorithm;
    std::function<void(Finding)> settled;
  };

  struct Expectation {
    Family family = Family::cuckatoo;
    bool offers_cuckaroo = false;
  };

  // Logs in, and asks for a job. A request gets `patience` for its reply.
  PoolSession(PoolSettings pool, Expectation expected, Duration patience, Callbacks callbacks,
              Time now);

  // Returns why the connection must close, if it must.
  [[nodiscard]] std::optional<Parting> receive(std::string_view line, Time now);
  // Gives up on the requests that have waited too long.
  void tick(Time now);

  void ask_for_job(Time now);
  void keep_alive(Time now);
  void submit(Finding finding, Time now);
  [[nodiscard]] bool awaits_shares() const;
  // Settles what is unanswered.
  void close();

  [[nodiscard]] bool has_had_job() const { return has_had_job_; }
  // What the pool has said in place of a first job, if anything.
  [[nodiscard]] const std::string& why_no_job() const { return why_no_job_; }

 private:
  struct Open {
    std::string id;
    stratum::Request request;
    Time sent;
    Finding finding;  // of a share
  };

  // Returns its id.
  std::uint64_t open(stratum::Request request, Time now, Finding finding = {});
  [[nodiscard]] std::optional<Open> take_request_of(const stratum::Reply& reply);
  void give_up_on_oldest(const char* reason);
  [[nodiscard]] std::optional<Parting> take_reply(const stratum::Reply& reply, Time now);
  [[nodiscard]] std::optional<Parting> take_refusal(const stratum::Refusal& refusal,
                                                    std::optional<stratum::Request> request,
                                                    Time now);
  void settle(Finding finding, const stratum::Reply& reply);
  [[nodiscard]] std::string quote(std::string text) const;
  [[nodiscard]] std::string quote(const stratum::Refusal& refusal) const;

  PoolSettings pool_;
  Duration patience_;
  Callbacks callbacks_;
  stratum::Codec codec_;
  std::uint64_t last_id_ = 0;
  std::deque<Open> open_;  // the oldest first
  std::deque<std::string> expired_ids_;
  bool has_had_job_ = false;
  bool has_sent_garbage_ = false;
  std::string why_no_job_;
};

}  // namespace corella
