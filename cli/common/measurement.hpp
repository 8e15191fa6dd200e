#pragma once

#include <nlohmann/json_fwd.hpp>

#include "cli/common/hang_guard.hpp"
#include "solver/benchmark.hpp"
#include "trimmer/ceilings.hpp"

namespace corella::cli {

// Nothing for the CPU. Call it while the device's memory is still free.
[[nodiscard]] std::optional<Ceilings> ceilings_of(const gpu::DeviceInfo& device,
                                                  const TrimmerOptions& options);

// A trimmer's speed, its power and its stages: what bench and report have in common.
struct Measurement {
  // Runs graph after graph, and then profiles the first.
  [[nodiscard]] static Measurement take(Trimmer& trimmer, const Puzzle& puzzle,
                                        const std::function<Keys(std::uint64_t)>& keys_of,
                                        double seconds, HangGuard& guard,
                                        const std::optional<Ceilings>& ceilings);

  [[nodiscard]] std::optional<double> joules_per_graph() const;
  [[nodiscard]] double cpu_cores() const { return run.cpu_seconds / run.seconds; }
  [[nodiscard]] nlohmann::ordered_json stages_json() const;
  [[nodiscard]] std::string stages_table() const;

  Benchmark run;
  std::optional<double> watts;
  std::vector<StageProfile> stages;
  std::optional<Ceilings> ceilings;
};

}  // namespace corella::cli
