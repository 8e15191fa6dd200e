#include "solver/benchmark.hpp"

#include "platform/system.hpp"
#include "solver/pipeline.hpp"

namespace corella {

Benchmark run_benchmark(Trimmer& trimmer, const Puzzle& puzzle, Duration duration,
                        const std::function<Keys(std::uint64_t)>& keys_of,
                        const std::function<void(const Benchmark&)>& progress) {
  const unsigned in_flight = trimmer.concurrency();
  Benchmark benchmark;
  std::stop_source finished;
  std::uint64_t started = 0;
  unsigned warming_up = in_flight;
  Time start;
  double cpu_start = 0;

  const auto next = [&](const std::stop_token&) -> std::optional<GraphTask> {
    if (finished.stop_requested()) return std::nullopt;
    const std::uint64_t nonce = started++;
    return GraphTask{.keys = keys_of(nonce), .nonce = nonce, .abandon = finished.get_token()};
  };
  const auto done = [&](const GraphResult& result) {
    if (finished.stop_requested()) return;
    benchmark.dropped_edges += result.dropped_edges;
    if (warming_up > 0) {
      --warming_up;
      start = Clock::now();
      cpu_start = platform::cpu_seconds();
      return;
    }
    ++benchmark.graphs;
    benchmark.seconds = in_seconds(Clock::now() - start);
    benchmark.cpu_seconds = platform::cpu_seconds() - cpu_start;
    benchmark.solutions += result.proofs.size();
    benchmark.rounds = result.rounds;
    if (result.survivors > 0)
      benchmark.survivors = result.survivors;  // the screen leaves most none
    if (progress) progress(benchmark);
    // Workspaces may finish in step, so the measurement ends on the workspace that it began on.
    if (benchmark.seconds >= in_seconds(duration) && benchmark.graphs % in_flight == 0) {
      finished.request_stop();
    }
  };
  run_pipeline(trimmer, puzzle, next, done);
  return benchmark;
}

}  // namespace corella
