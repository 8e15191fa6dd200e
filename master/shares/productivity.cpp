#include "master/shares/productivity.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "pow/fidelity.hpp"

namespace corella {
namespace {

constexpr std::uint64_t kHarmlessAbandonedGraphs = 15;  // a few tips may come within a minute
// A collapse shows in the first of these, and a lesser loss in the second. A span of time would
// hold too few cycles on a slow card.
constexpr std::array<std::uint64_t, 2> kJudgedGraphs{4'800, 20'000};

}  // namespace

void Productivity::note_report(std::uint64_t graphs, Time now, std::uint64_t abandoned) {
  if (!std::exchange(has_new_cycle_, false)) barren_graphs_ += graphs;
  totals_.time = now;
  totals_.graphs += graphs;
  totals_.abandoned += abandoned;
  reports_.push_back(totals_);
  // One older report stays, or those that piled up while this process was stopped would span no
  // time.
  while (reports_.size() > 1 && now - reports_[1].time >= kSpeedWindow) reports_.pop_front();

  running_since_ = std::min(running_since_, now);
  const Totals& then = *std::ranges::lower_bound(reports_, running_since_, {}, &Totals::time);
  if (now > then.time) {
    graphs_per_second_ =
        static_cast<double>(totals_.graphs - then.graphs) / in_seconds(now - then.time);
  }
  abandons_most_ = totals_.abandoned - then.abandoned >
                   std::max(kHarmlessAbandonedGraphs, totals_.graphs - then.graphs);
  drought_ = drought_ || barren_graphs_ >= improbable_drought(proof_size_, graphs_per_second_);
}

void Productivity::note_cycle() {
  cycles_.push_back(totals_.graphs);
  while (totals_.graphs - cycles_.front() > kJudgedGraphs.back()) cycles_.pop_front();
  has_new_cycle_ = true;
  barren_graphs_ = 0;
  drought_ = false;
}

void Productivity::note_stop() {
  running_since_ = Time::max();
  graphs_per_second_ = 0;
  abandons_most_ = false;
}

bool Productivity::lacks_cycles() const {
  return std::ranges::any_of(kJudgedGraphs, [&](std::uint64_t judged) {
    const std::uint64_t graphs = std::min(totals_.graphs, judged);
    const auto found = cycles_.end() - std::ranges::lower_bound(cycles_, totals_.graphs - graphs);
    return is_under_half(static_cast<std::uint64_t>(found), graphs, proof_size_);
  });
}

}  // namespace corella
