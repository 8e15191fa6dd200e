#include "master/shares/journal.hpp"

#include <algorithm>

namespace corella {

void Journal::note(log::Level level, std::string_view text, double time) {
  constexpr std::size_t kLongestText = 400;
  Entry entry{time, level, std::string{text.substr(0, kLongestText)}};
  const auto earlier = std::ranges::find(entries_, entry.text, &Entry::text);
  if (earlier != entries_.end()) {
    entry.count += earlier->count;
    entries_.erase(earlier);
  }
  entries_.insert(entries_.begin(), std::move(entry));
  if (entries_.size() > kMostEntries) entries_.pop_back();
}

}  // namespace corella
