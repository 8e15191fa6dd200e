#include "master/backoff.hpp"

#include <algorithm>

namespace corella {

Duration Backoff::next() {
  if (failures_++ == 0) return {};
  const Duration ceiling = std::min(longest_, first_ * (1 << std::min(failures_ - 2, 10U)));
  return Duration{std::uniform_int_distribution{ceiling.count() / 2, ceiling.count()}(random_)};
}

}  // namespace corella
