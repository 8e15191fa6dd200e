#pragma once

#include <map>

#include "master/status.hpp"

namespace corella {

// Decides when the owner hears of a problem: once it has lasted, once more when it has gone, and
// not again for a while. It has no clock, and runs no program.
class Alarms {
 public:
  struct Alarm {
    std::string text;
    bool is_raised = true;  // or else cleared

    bool operator==(const Alarm&) const = default;
  };

  // In timeouts, which are 15 s by default.
  static constexpr int kLasting = 4;
  static constexpr int kGone = 2;
  static constexpr int kBetweenAlarms = 40;  // of one subject

  explicit Alarms(Duration timeout) : timeout_{timeout} {}

  [[nodiscard]] std::vector<Alarm> note(const std::vector<Problem>& problems, Time now);

 private:
  struct Record {
    std::optional<Time> since;  // a short break does not end it
    Time last_seen;
    Time next_alarm;
    std::string raised;  // the text, until it is cleared
  };

  Duration timeout_;
  std::map<std::string, Record> records_;
};

}  // namespace corella
