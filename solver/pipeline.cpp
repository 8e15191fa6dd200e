#include "solver/pipeline.hpp"

#include <algorithm>
#include <mutex>
#include <thread>

#include "cyclefinder/pool.hpp"
#include "cyclefinder/proofs.hpp"
#include "gpu/remedies.hpp"
#include "pow/verify.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella {
namespace {

// One thread can wait for a recovery while the other searches.
constexpr unsigned kFinderThreads = 2;
constexpr std::size_t kFinderQueue = 4;

class Pipeline {
 public:
  Pipeline(Trimmer& trimmer, const Puzzle& puzzle, const GraphSource& next, const ResultSink& done)
      : trimmer_{trimmer}, puzzle_{puzzle}, next_{next}, done_{done} {}

  void run() {
    {
      FinderPool finders{kFinderThreads, kFinderQueue};
      std::vector<std::jthread> feeders;
      feeders.reserve(trimmer_.concurrency());
      for (unsigned i = 0; i < trimmer_.concurrency(); ++i) {
        feeders.emplace_back([&] { guarded([&] { feed(finders); }); });
      }
    }
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void guarded(const std::function<void()>& work) {
    try {
      work();
    } catch (...) {
      if (failed_.request_stop()) failure_ = std::current_exception();
    }
  }

  std::optional<GraphTask> next_task() {
    const std::scoped_lock lock{source_mutex_};
    return failed_.stop_requested() ? std::nullopt : next_(failed_.get_token());
  }

  void deliver(GraphResult result) {
    const std::scoped_lock lock{sink_mutex_};
    done_(std::move(result));
  }

  [[nodiscard]] Puzzle puzzle_of(const GraphTask& task) const {
    return task.known_answer ? puzzle_.with_usual_proof() : puzzle_;
  }

  void feed(FinderPool& finders) {
    while (const auto task = next_task()) {
      GraphResult result{.task = *task, .rounds = trimmer_.rounds()};
      auto survivors =
          trimmer_.trim(task->keys, {result.rounds, puzzle_of(*task).proof_size}, task->abandon);
      if (!survivors) {
        result.abandoned = true;
        deliver(std::move(result));
        continue;
      }
      const Time trimmed = Clock::now();
      finders.submit([=, this, left = std::move(*survivors)] {
        guarded([&] { deliver(search(result, left, trimmed)); });
      });
    }
  }

  GraphResult search(GraphResult result, const Survivors& survivors, Time trimmed) {
    const Puzzle puzzle = puzzle_of(result.task);
    const auto found = find_cycles(survivors.edges, puzzle.family, puzzle.proof_size);
    result.survivors = survivors.edges.size();
    result.dropped_edges = survivors.dropped;
    result.short_cycles = survivors.short_cycles;
    result.search_complete = found.complete;
    if (!found.cycles.empty()) {
      const Time searched = Clock::now();
      prove(found.cycles, puzzle, result);
      // A share goes stale if the tip moves during either.
      log::debug("nonce {}: its cycle took {:.1f} ms to find and {:.1f} ms to recover.",
                 result.task.nonce, in_milliseconds(searched - trimmed),
                 in_milliseconds(Clock::now() - searched));
    }
    if (result.task.known_answer && (result.proofs.empty() || result.dropped_edges > 0)) {
      throw Error{Fault::self_test,
                  "self-test failed: a {} graph with a known cycle gave {} proofs and {} dropped "
                  "edges. {}",
                  name_of(puzzle),
                  result.proofs.size(),
                  result.dropped_edges,
                  gpu::kForAnUnstableCard};
    }
    return result;
  }

  void prove(const std::vector<Cycle>& cycles, const Puzzle& puzzle, GraphResult& result) {
    const Keys& keys = result.task.keys;
    const auto recovered = trimmer_.recover(keys, u_nodes_of(cycles));
    auto [proofs, unmatched, complete] = proofs_of(cycles, {keys, puzzle}, recovered.indices);
    const bool all_valid = std::ranges::all_of(
        proofs, [&](const Proof& proof) { return verify(keys, puzzle, proof) == Verdict::ok; });
    if (!all_valid || (unmatched > 0 && recovered.dropped == 0)) {
      throw Error{Fault::device,
                  "the device miscomputed nonce {}: it left a cycle that is not in the graph. {}",
                  result.task.nonce, gpu::kForAnUnstableCard};
    }
    result.proofs = std::move(proofs);
    result.dropped_edges += recovered.dropped;
    result.search_complete = result.search_complete && complete;
  }

  Trimmer& trimmer_;
  Puzzle puzzle_;
  const GraphSource& next_;
  const ResultSink& done_;
  std::mutex source_mutex_;
  std::mutex sink_mutex_;
  std::stop_source failed_;
  std::exception_ptr failure_;
};

}  // namespace

void run_pipeline(Trimmer& trimmer, const Puzzle& puzzle, const GraphSource& next,
                  const ResultSink& done) {
  Pipeline{trimmer, puzzle, next, done}.run();
}

}  // namespace corella
