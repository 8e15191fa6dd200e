#include <cstdlib>

#include "cli/common/command.hpp"
#include "console/device_list.hpp"
#include "console/mining_report.hpp"
#include "console/output.hpp"
#include "miner/mining_run.hpp"
#include "miner/plan_check.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"

namespace corella::cli {
namespace {

class Mine final : public Command {
 public:
  Mine()
      : Command{{"mine", "Mine Tari, Grin, MWC or Epic Cash on a pool",
                 "corella mine --pool HOST:PORT --user ADDRESS.RIG\n"
                 "corella mine --config rig.json --devices 0,2 --api-port 8020"}} {}

  void declare(SettingTable& table) override { settings_.declare(table); }

  void take(const SettingTable& /*table*/, const std::vector<Assignment>& flags) override {
    sources_ = {flags, take_environment(), check_plans};
    settings_ = sources_.read();
  }

  int run() override {
    log::set_level(settings_.log_level);
    if (settings_.no_colour) log::disable_colour();
    if (settings_.list_algorithms) print_algorithms(settings_.json);
    if (settings_.list_devices)
      print_devices(options_of(settings_.mining.cards[0].device, settings_.mining.puzzle),
                    settings_.json);
    if (settings_.list_algorithms || settings_.list_devices) return 0;

    if (settings_.dry_run) {
      settings_.foreign.note_passed_over();
      print_line(settings_text(settings_, settings_.json ? -1 : 2));
      return 0;
    }
    if (!settings_.log_file().empty()) log::copy_to_file(platform::path_of(settings_.log_file()));
    // A closed, stalled or full log must not stop the mining.
    log::never_block();
    platform::survive_failed_writes();

    MiningRun mining{settings_, sources_};
    const int status = mining.run();
    log::drain(std::chrono::milliseconds{500});
    // A name lookup or a write may still be hanging.
    std::_Exit(status);
  }

 private:
  SettingSources sources_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Command> mine_command() { return std::make_unique<Mine>(); }

}  // namespace corella::cli
