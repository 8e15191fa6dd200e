#include "miner/alarms.hpp"

#include <utility>

namespace corella {

std::vector<Alarms::Alarm> Alarms::note(const std::vector<Problem>& problems, Time now) {
  std::vector<Alarm> alarms;
  for (const auto& [subject, text] : problems) {
    Record& record = records_[subject];
    const Time since = record.since.emplace(record.since.value_or(now));
    record.last_seen = now;
    if (!record.raised.empty() || now - since < kLasting * timeout_ || now < record.next_alarm)
      continue;
    record.raised = text;
    record.next_alarm = now + (kBetweenAlarms * timeout_);
    alarms.push_back({text});
  }
  for (auto& [subject, record] : records_) {
    if (now - record.last_seen < kGone * timeout_) continue;
    record.since.reset();
    if (!record.raised.empty()) alarms.push_back({std::exchange(record.raised, {}), false});
  }
  return alarms;
}

}  // namespace corella
