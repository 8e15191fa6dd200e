#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/log.hpp"

namespace corella {

// The last few things that an owner would want to know of. One that comes again is counted, so
// that it cannot push the others out.
class Journal {
 public:
  static constexpr std::size_t kMostEntries = 12;

  struct Entry {
    double time = 0;  // by calendar_time(), of its latest coming
    log::Level level = log::Level::info;
    std::string text;
    std::uint64_t count = 1;
  };

  void note(log::Level level, std::string_view text, double time = calendar_time());
  // The newest first.
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

 private:
  std::vector<Entry> entries_;
};

}  // namespace corella
