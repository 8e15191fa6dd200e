#include "solver/hang_detector.hpp"

#include "gpu/remedies.hpp"

namespace corella {

Duration longest_start_on_a_cpu(const Puzzle& puzzle) {
  return kLongestStart + std::chrono::microseconds{std::int64_t{5} << puzzle.edge_bits};
}

Error hang_of(std::string_view device) {
  return {Fault::hang, "device {} has stopped responding. {}", device, gpu::kForAnUnstableCard};
}

Time HangDetector::expect_by(Time deadline) {
  const std::scoped_lock lock{mutex_};
  return *deadlines_.insert(deadline);
}

void HangDetector::done(Time deadline) {
  const std::scoped_lock lock{mutex_};
  deadlines_.extract(deadline);
}

bool HangDetector::hung(Time now) const {
  const std::scoped_lock lock{mutex_};
  return !deadlines_.empty() && now > *deadlines_.begin();
}

}  // namespace corella
