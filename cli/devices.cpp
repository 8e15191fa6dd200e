#include "cli/common/options.hpp"
#include "console/device_list.hpp"

namespace corella::cli {
namespace {

class Devices final : public Command {
 public:
  Devices()
      : Command{
            {"devices", "List the devices, and the plan that each would get", "corella devices"}} {}
  void declare(SettingTable& table) override {
    table.toggle("--json", "Print JSON", json_);
    algorithm_.declare(table);
    device_.declare_memory(table);
    device_.declare_plan(table);
  }
  int run() override {
    print_devices(options_of(device_, algorithm_.puzzle()), json_);
    return 0;
  }

 private:
  bool json_ = false;
  AlgorithmChoice algorithm_;
  DeviceSettings device_;
};

}  // namespace

std::unique_ptr<Command> devices_command() { return std::make_unique<Devices>(); }

}  // namespace corella::cli
