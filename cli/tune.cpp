#include "cli/common/hang_guard.hpp"
#include "cli/common/options.hpp"
#include "config/field.hpp"
#include "console/output.hpp"
#include "gpu/catalogue.hpp"
#include "solver/tuner.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

std::string or_defaults(const std::string& changes) {
  return changes.empty() ? "the defaults" : changes;
}

void log_trial(const Trial& trial, const Tuning& defaults) {
  const auto name = or_defaults(differences(defaults, trial.tuning));
  if (!trial.failure.empty()) return log::warning("{} is ruled out: {}", name, trial.failure);
  log::info("{:.3f} graphs/s with {}{}", trial.graphs_per_second, name,
            trial.best ? " (the best so far)" : "");
}

class Tune final : public Command {
 public:
  Tune()
      : Command{{"tune", "Search for a device's fastest settings, and store them for later runs",
                 "corella tune --device 0 --seconds 300"}} {}

  void declare(SettingTable& table) override {
    field(table, "--seconds", "S", "About how long to search, if gains last (120)", seconds_,
          parse_seconds);
    table.toggle("--json", "Print JSON", json_);
    algorithm_.declare(table);
    device_.declare(table);
  }

  int run() override {
    HangGuard guard{device_};
    const auto& device = guard.device();
    const auto options = options_of(device_.settings, algorithm_.puzzle());
    if (device.id.kind == DeviceChoice::Kind::cpu) {
      throw Error{Fault::usage,
                  "the CPU has nothing to tune. Choose a GPU from `corella devices`."};
    }
    if (options.fixed_rounds != 0) {
      throw Error{Fault::usage,
                  "a tuning is for mining, which screens its graphs. Leave --rounds out."};
    }
    if (options.tuning_folder.empty()) {
      throw Error{Fault::usage, "there is nowhere to store a tuning. Set HOME or XDG_CONFIG_HOME."};
    }
    const TuningFile file{options.tuning_folder, device};
    const Tuning defaults = default_tuning(device);
    // The stored one first, so that only a faster one replaces it.
    const Tuning stored = file.find(options.workload()).value_or(defaults);
    const std::array starts{stored, defaults, adjusted(stored, options.tuning)};

    std::vector<Trial> trials;
    const Trial best =
        search_tuning(bench_for(gpu::open_device(device), options, [&] { guard.progress(); }),
                      starts, from_seconds(seconds_), [&](const Trial& trial) {
                        trials.push_back(trial);
                        guard.progress([&] { log_trial(trial, defaults); });
                        // At once, so that an interrupted search keeps what it has found.
                        if (trial.best)
                          file.store({options.workload(), trial.tuning, trial.graphs_per_second});
                      });

    const auto changes = differences(defaults, best.tuning);
    if (json_) {
      print_line(json_text({{"graphs_per_second", best.graphs_per_second},
                            {"starting_graphs_per_second", trials[0].graphs_per_second},
                            {"tuning", changes},
                            {"trials", trials.size()},
                            {"file", file.path().string()}}));
    } else {
      print("{} on {}: {:.2f} graphs/s, from {:.2f}, with {}; {} trials", name_of(options.puzzle),
            printable(label_of(device)), best.graphs_per_second, trials[0].graphs_per_second,
            or_defaults(changes), trials.size());
      print("Stored in {}", printable(file.path().string()));
    }
    return 0;
  }

 private:
  double seconds_ = 120;
  bool json_ = false;
  AlgorithmChoice algorithm_;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> tune_command() { return std::make_unique<Tune>(); }

}  // namespace corella::cli
