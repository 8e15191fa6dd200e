#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <string>

#include "config/mining.hpp"
#include "master/job_book.hpp"

namespace corella {

// The stratum dialogue over one open connection, in every dialect, with its deadlines.
// It has no socket: lines and times come in, and callbacks go out.
class PoolSession {
 public:
  struct Callbacks {
    std::function<void(const std::string& line)> send;
    std::function<void(const stratum::Job&)> job;
    std::function<void(Finding)> settled;
  };

  // Logs in and asks for a job. One with `dead_pre_pow` will not count as a job.
  PoolSession(PoolSettings pool, Duration timeout, Callbacks callbacks, Time now,
              Bytes dead_pre_pow = {});

  // These two return why the connection must close, with advice, if it must.
  [[nodiscard]] std::optional<std::string> receive(std::string_view line, Time now);
  [[nodiscard]] std::optional<std::string> tick(Time now);

  void submit(Finding finding, Time now);
  [[nodiscard]] bool awaits_replies() const { return !submitted_.empty(); }
  // Whether its latest job has turned out to earn nothing.
  [[nodiscard]] bool job_is_dead() const { return job_is_dead_; }
  // Settles what is unanswered, and adds what the dialogue so far suggests to `reason`.
  [[nodiscard]] std::string close(const std::string& reason);

 private:
  struct Submitted {
    std::string id;
    Time sent;
    Finding finding;
  };

  std::string next_id() { return std::to_string(++last_id_); }
  [[nodiscard]] std::string quote(std::string text) const;
  std::optional<std::string> take_reply(const stratum::Reply& reply);
  void take_verdict(const stratum::Reply& reply);
  void give_up_on_oldest(const char* reason);
  void ask(std::string_view method, Time now);

  PoolSettings pool_;
  Duration timeout_;
  Callbacks callbacks_;

  std::uint64_t last_id_ = 0;
  std::string login_id_;
  std::deque<Submitted> submitted_;
  std::deque<std::string> expired_ids_;

  Time opened_;
  Time last_asked_;
  std::optional<Time> last_heard_;
  std::optional<Time> last_job_;  // repeats do not count
  Bytes known_pre_pow_;
  bool job_is_dead_ = false;
  unsigned rejected_in_a_row_ = 0;
  bool answers_keepalives_ = false;
  bool sent_garbage_ = false;
  std::string why_no_job_;
};

}  // namespace corella
