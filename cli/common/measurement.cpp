#include "cli/common/measurement.hpp"

#include "console/output.hpp"
#include "gpu/catalogue.hpp"
#include "sensors/power_meter.hpp"
#include "sensors/sensors.hpp"
#include "support/json.hpp"

namespace corella::cli {
namespace {

// A stage's rates, as shares of the device's ceilings.
struct Shares {
  std::optional<double> bandwidth;
  std::optional<double> hash_rate;
};

double per_second(std::uint64_t work, const StageProfile& stage) {
  return stage.milliseconds > 0 ? 1000 * static_cast<double>(work) / stage.milliseconds : 0;
}

Shares shares_of(const StageProfile& stage, const std::optional<Ceilings>& ceilings) {
  if (!ceilings || stage.milliseconds <= 0) return {};
  return {per_second(stage.bytes, stage) / ceilings->bytes_per_second,
          per_second(stage.hashes, stage) / ceilings->hashes_per_second};
}

std::string percent(std::optional<double> share) {
  return share ? formatted("{:.0f}%", 100 * *share) : "-";
}

}  // namespace

std::optional<Ceilings> ceilings_of(const gpu::DeviceInfo& device, const TrimmerOptions& options) {
  if (device.id.kind == DeviceChoice::Kind::cpu) return std::nullopt;
  return measure_ceilings(*gpu::open_device(device), options.memory_cap, options.compile);
}

Measurement Measurement::take(Trimmer& trimmer, const Puzzle& puzzle,
                              const std::function<Keys(std::uint64_t)>& keys_of, double seconds,
                              HangGuard& guard, const std::optional<Ceilings>& ceilings) {
  ProgressLine progress;
  sensors::PowerMeter power{[&] { return sensors::read(guard.device().pci_address).watts; }};
  const Benchmark run =
      run_benchmark(trimmer, puzzle, from_seconds(seconds), keys_of, [&](const Benchmark& so_far) {
        power.sample(so_far.seconds);
        guard.progress([&] {
          progress.show(formatted("{:.0f} of {:.0f} s, {:.2f} graphs/s", so_far.seconds, seconds,
                                  so_far.graphs_per_second()));
        });
      });
  return {run, power.mean_watts(), trimmer.profile(keys_of(0), {run.rounds, puzzle.proof_size}),
          ceilings};
}

std::optional<double> Measurement::joules_per_graph() const {
  return watts ? std::optional{*watts / run.graphs_per_second()} : std::nullopt;
}

Json Measurement::stages_json() const {
  auto all = Json::array();
  for (const auto& stage : stages) {
    const Shares shares = shares_of(stage, ceilings);
    all.push_back({{"name", stage.name},
                   {"milliseconds", stage.milliseconds},
                   {"edges", stage.edges},
                   {"bytes", stage.bytes},
                   {"hashes", stage.hashes},
                   {"bandwidth_share", or_null(shares.bandwidth)},
                   {"hash_share", or_null(shares.hash_rate)}});
  }
  return all;
}

std::string Measurement::stages_table() const {
  std::string table = formatted("{:<14} {:>8} {:>12} {:>10} {:>6} {:>10} {:>10}", "Stage", "ms",
                                "Edges", "Moved", "GB/s", "Bandwidth", "Hash rate");
  for (const auto& stage : stages) {
    const Shares shares = shares_of(stage, ceilings);
    table += formatted("\n{:<14} {:>8.2f} {:>12} {:>10} {:>6.0f} {:>10} {:>10}", stage.name,
                       stage.milliseconds, stage.edges, size_text(stage.bytes),
                       per_second(stage.bytes, stage) / 1e9, percent(shares.bandwidth),
                       percent(shares.hash_rate));
  }
  if (!ceilings) return table;
  return formatted(
      "{}\nThe shares are of {:.0f} GB/s in a plain copy, and of {:.1f} billion plain hashes a "
      "second",
      table, ceilings->bytes_per_second / 1e9, ceilings->hashes_per_second / 1e9);
}

}  // namespace corella::cli
