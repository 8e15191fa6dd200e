#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace corella {

// How a solution ends.
enum class Outcome : std::uint8_t { accepted, rejected, stale, below_target, invalid, unanswered };

inline constexpr std::array kOutcomes{Outcome::accepted, Outcome::rejected,
                                      Outcome::stale,    Outcome::below_target,
                                      Outcome::invalid,  Outcome::unanswered};

[[nodiscard]] std::string_view name_of(Outcome outcome);

// Every solution that is opened is settled once, so the outcomes and the pending add up.
class Ledger {
 public:
  void open() { ++solutions_; }
  void settle(Outcome outcome) { ++counts_.at(static_cast<std::size_t>(outcome)); }

  [[nodiscard]] std::uint64_t solutions() const { return solutions_; }
  [[nodiscard]] std::uint64_t count(Outcome outcome) const {
    return counts_.at(static_cast<std::size_t>(outcome));
  }
  [[nodiscard]] std::uint64_t pending() const;

 private:
  std::uint64_t solutions_ = 0;
  std::array<std::uint64_t, kOutcomes.size()> counts_{};
};

}  // namespace corella
