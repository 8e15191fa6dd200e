#include "worker/worker.hpp"

#include <cstdlib>

#include "cli/common/options.hpp"
#include "comms/worker_protocol.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"

namespace corella::cli {
namespace {

class Worker final : public Command {
 public:
  Worker()
      : Command{{"worker", "Serve a master with one device (`mine` starts these itself)",
                 "corella worker --device 0 --master 127.0.0.1:9000"}} {}

  void declare(SettingTable& table) override {
    table.value("--master", "HOST:PORT", "Where the master listens",
                [this](const auto& text) { master_ = parse_address("--master", text); });
    table.toggle("--list-devices", "Send the master the list of devices, and exit", list_devices_);
    device_.declare(table, false);
    device_.settings.declare_intensity(table);
    device_.settings.declare_sensors(table);
  }

  int run() override {
    if (!master_)
      throw Error{Fault::usage, "a worker needs --master HOST:PORT. To mine, use `corella mine`."};
    platform::name_process("corella");
    const char* const token = std::getenv(protocol::kTokenVariable);
    run_worker(
        {*master_, token != nullptr ? token : "", device_.choice, list_devices_, device_.settings});
  }

 private:
  std::optional<Address> master_;
  bool list_devices_ = false;
  DeviceOptions device_;
};

}  // namespace

std::unique_ptr<Command> worker_command() { return std::make_unique<Worker>(); }

}  // namespace corella::cli
