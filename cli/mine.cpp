#include <algorithm>
#include <array>
#include <cstdlib>
#include <tuple>

#include "cli/devices.hpp"
#include "cli/mining_report.hpp"
#include "cli/mining_run.hpp"
#include "cli/output.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace corella::cli {
namespace {

// All others take a restart.
constexpr std::array kReloadedFlags{
    "--pool",      "--server",          "--port",       "--user",   "--pass",
    "--tls",       "--tls-fingerprint", "--tls-verify", "--socks5", "--max-latency",
    "--log-level", "--verbose",         "--algo",       "--coin",   "--edge-bits"};

std::vector<std::string> changes_that_need_a_restart(Invocation running, Invocation fresh) {
  for (const auto& [flag, values] : running.values) fresh.values.try_emplace(flag);
  std::vector<std::string> flags;
  for (const auto& [flag, values] : fresh.values) {
    if (values != running.values[flag] &&
        std::ranges::count(kReloadedFlags, std::string_view{flag}) == 0)
      flags.push_back(flag);
  }
  return flags;
}

class Mine final : public Command {
 public:
  [[nodiscard]] Help help() const override {
    return {"mine", "Mine for a pool, with one worker process for each device",
            "corella mine --algo C32 --pool HOST:PORT --user WALLET.RIG\n"
            "corella mine --config rig.json --devices 0,2 --tstop 85\n"
            "corella mine --demo --api-port 8020"};
  }

  void declare(Flags& flags) override { options_.declare(flags); }

  int run() override {
    if (options_.no_colour) log::disable_colour();
    if (options_.list_algorithms) print_algorithms(options_.json);
    if (options_.list_devices) print_devices(options_.trimmer_options(), options_.json);
    if (options_.list_algorithms || options_.list_devices) return 0;

    const MiningSettings settings = options_.settings();
    if (options_.dry_run) {
      options_.foreign.note_passed_over();
      print_settings(settings, options_);
      return 0;
    }
    if (!options_.log_file().empty()) log::copy_to_file(platform::path_of(options_.log_file()));
    // A closed, stalled or full log must not stop the mining.
    log::never_block();
    platform::survive_failed_writes();

    MiningRun mining{options_, settings, [this] { return reread(); }};
    const int status = mining.run();
    log::drain(std::chrono::milliseconds{500});
    // A name lookup or a write may still be hanging.
    std::_Exit(status);
  }

 private:
  [[nodiscard]] MiningRun::Reread reread() const {
    if (options_.config_path.empty())
      throw Error{Fault::usage,
                  "there is no file to read again. Start Corella with --config FILE."};
    auto owner = std::make_unique<Mine>();
    const Mine& fresh = *owner;
    const std::array<std::unique_ptr<Command>, 1> commands{std::move(owner)};
    std::ignore = parse_arguments(commands, invocation.arguments);
    return {fresh.options_.settings(), fresh.invocation.log_level,
            changes_that_need_a_restart(invocation, fresh.invocation)};
  }

  MineOptions options_;
};

}  // namespace

std::unique_ptr<Command> mine_command() { return std::make_unique<Mine>(); }

}  // namespace corella::cli
