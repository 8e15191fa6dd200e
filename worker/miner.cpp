#include "worker/miner.hpp"

#include <algorithm>

#include "solver/self_test.hpp"
#include "support/log.hpp"

namespace corella {
namespace {

constexpr Duration kSelfTestEvery = std::chrono::minutes{10};
constexpr Duration kLeastPatience = std::chrono::seconds{30};
constexpr int kPatienceInSelfTests = 20;  // which show how slow a device is

}  // namespace

void Miner::run(Trimmer& trimmer, const std::function<void()>& ready) {
  const Time start = Clock::now();
  self_test(trimmer, puzzle_);
  {
    const std::scoped_lock lock{mutex_};
    patience_ = std::max(kLeastPatience, kPatienceInSelfTests * (Clock::now() - start));
    next_self_test_ = Clock::now() + kSelfTestEvery;
  }
  ready();
  run_pipeline(
      trimmer, puzzle_, [&](const std::stop_token& failed) { return next_task(failed); },
      [this](const GraphResult& result) { finish(result); });
}

void Miner::assign(protocol::Job job) {
  const std::scoped_lock lock{mutex_};
  const Time now = Clock::now();
  if (job.new_tip && graphs_in_flight_ > 0) switch_ = {job.id, now, graphs_in_flight_};
  work_.assign(std::move(job), now);
  changed_.notify_all();
}

void Miner::pause() {
  const std::scoped_lock lock{mutex_};
  work_.pause();
  changed_.notify_all();
}

protocol::Progress Miner::progress() const {
  const std::scoped_lock lock{mutex_};
  using protocol::Activity;
  auto progress = progress_;
  progress.state = work_.has_work(Clock::now()) ? Activity::mining : Activity::idle;
  if (!next_self_test_) progress.state = Activity::starting;
  return progress;
}

std::optional<GraphTask> Miner::next_task(const std::stop_token& failed) {
  std::unique_lock lock{mutex_};
  if (intensity_ < kFullIntensity) {
    changed_.wait(lock, failed, [&] { return graphs_in_flight_ == 0; });
    changed_.wait_until(lock, failed, rested_, [] { return false; });
  }
  const bool woken = changed_.wait(lock, failed, [&] { return work_.has_work(Clock::now()); });
  if (!woken || failed.stop_requested()) return std::nullopt;
  last_graph_began_ = Clock::now();
  // During a switch it would be taken for a graph of the old tip.
  const bool tests_itself = Clock::now() >= next_self_test_ && !switch_;
  if (tests_itself) next_self_test_ = Clock::now() + kSelfTestEvery;
  GraphTask task = tests_itself ? self_test_graph(puzzle_) : work_.take();
  if (!tests_itself && !work_.has_work(last_graph_began_)) report_(protocol::Exhausted{task.job});
  task.deadline = hangs_.expect_by(awake_time() + patience_);
  ++graphs_in_flight_;
  return task;
}

void Miner::finish(const GraphResult& result) {
  const std::scoped_lock lock{mutex_};
  const Time now = Clock::now();
  const bool mined = !result.abandoned && !result.task.known_answer;
  hangs_.done(result.task.deadline);
  --graphs_in_flight_;
  rested_ = now + ((now - last_graph_began_) * (kFullIntensity - intensity_) / intensity_);
  changed_.notify_all();
  if (!result.search_complete) {
    log::warning("nonce {}: a cycle may be lost: the search hit its limit.", result.task.nonce);
  }
  progress_.graphs += mined ? 1 : 0;
  progress_.abandoned_graphs += result.abandoned ? 1 : 0;
  progress_.dropped_edges += result.dropped_edges;
  if (mined) {
    for (const Proof& proof : result.proofs)
      report_(protocol::Solution{result.task.job, result.task.nonce, proof});
  }
  const bool old = result.task.abandon.stop_requested() || result.task.known_answer;
  if (switch_ && old && --switch_->old_graphs == 0) {
    report_(protocol::Switched{switch_->job, in_milliseconds(now - switch_->began)});
    switch_.reset();
  }
}

}  // namespace corella
