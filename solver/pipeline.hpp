#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <vector>

#include "support/clock.hpp"
#include "trimmer/trimmer.hpp"

namespace corella {

struct GraphTask {
  Keys keys{};
  std::uint64_t nonce = 0;
  std::uint64_t job = 0;  // the caller's to interpret
  std::stop_token abandon;
  bool known_answer = false;  // holds a 42-cycle: the pipeline fails unless it finds one
  Time deadline;              // the caller's to interpret
};

struct GraphResult {
  GraphTask task;
  std::vector<Proof> proofs;  // verified, in order
  bool abandoned = false;
  unsigned rounds = 0;
  std::uint64_t survivors = 0;
  std::uint64_t dropped_edges = 0;
  ShortCycles short_cycles;
  bool search_complete = true;
};

// Gives the next graph, or nothing to end the run. It may wait, until its argument is set.
using GraphSource = std::function<std::optional<GraphTask>(const std::stop_token&)>;
using ResultSink = std::function<void(GraphResult)>;

// Keeps the trimmer busy with graphs from `next` while a pool of threads searches those it has
// trimmed, and hands every graph's result to `done`, in any order. Each callback is called from
// one thread at a time. Rethrows the first failure; a cycle that does not verify is one.
void run_pipeline(Trimmer& trimmer, const Puzzle& puzzle, const GraphSource& next,
                  const ResultSink& done);

}  // namespace corella
