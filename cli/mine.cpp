#include <algorithm>

#include "cli/common/command.hpp"
#include "console/device_list.hpp"
#include "console/mining_report.hpp"
#include "console/output.hpp"
#include "miner/mining_run.hpp"
#include "miner/plan_check.hpp"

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
    if (settings_.list_devices) list_devices();
    if (settings_.list_algorithms || settings_.list_devices) return 0;

    if (settings_.dry_run) {
      settings_.foreign.note_passed_over();
      print_line(settings_text(settings_, settings_.json ? -1 : 2));
      return 0;
    }
    run_miner(settings_, sources_);
  }

 private:
  void list_devices() const {
    const DeviceSettings& device = settings_.mining.cards[0].device;
    std::vector workloads{options_of(device, settings_.mining.puzzle)};
    if (settings_.json) return print_devices(workloads[0], true);
    for (const Chain& chain : known_chains()) {
      if (!settings_.algorithm.named &&
          std::ranges::count(workloads, chain.puzzle, &TrimmerOptions::puzzle) == 0)
        workloads.push_back(options_of(device, chain.puzzle));
    }
    print_cards(workloads);
  }

  SettingSources sources_;
  Settings settings_;
};

}  // namespace

std::unique_ptr<Command> mine_command() { return std::make_unique<Mine>(); }

}  // namespace corella::cli
