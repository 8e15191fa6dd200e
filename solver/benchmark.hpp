#pragma once

#include <cstdint>
#include <functional>

#include "support/clock.hpp"
#include "trimmer/trimmer.hpp"

namespace corella {

struct Benchmark {
  std::uint64_t graphs = 0;
  double seconds = 0;
  double cpu_seconds = 0;  // of the whole process
  std::uint64_t solutions = 0;
  std::uint64_t dropped_edges = 0;
  unsigned rounds = 0;  // of the last graph
  std::uint64_t survivors = 0;

  [[nodiscard]] double graphs_per_second() const { return static_cast<double>(graphs) / seconds; }
};

// Runs the whole pipeline, cycle search and recovery included, and measures it from when it is full
// until at least `duration` later. `keys_of` gives the nth graph; `progress` hears of each one.
[[nodiscard]] Benchmark run_benchmark(Trimmer& trimmer, const Puzzle& puzzle, Duration duration,
                                      const std::function<Keys(std::uint64_t)>& keys_of,
                                      const std::function<void(const Benchmark&)>& progress = {});

}  // namespace corella
