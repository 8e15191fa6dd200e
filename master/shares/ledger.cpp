#include "master/shares/ledger.hpp"

#include <numeric>

namespace corella {

std::string_view name_of(Outcome outcome) {
  static constexpr std::array kNames{"accepted",     "rejected", "stale",
                                     "below_target", "invalid",  "unanswered"};
  return kNames.at(static_cast<std::size_t>(outcome));
}

std::uint64_t Ledger::pending() const {
  return solutions_ - std::reduce(counts_.begin(), counts_.end());
}

}  // namespace corella
