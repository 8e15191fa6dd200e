#include "worker/worker.hpp"

#include <cstdlib>

#include "comms/connection.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "platform/file_lock.hpp"
#include "platform/folders.hpp"
#include "sensors/watcher.hpp"
#include "support/detached_thread.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/overloaded.hpp"
#include "trimmer/open.hpp"
#include "worker/miner.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr Duration kHeartbeat = 1s;
constexpr Duration kGreetingTimeout = 10s;
constexpr std::size_t kLongestReport = 8192;

protocol::Devices list_devices(const DeviceChoice& choice) {
  const auto catalogue = gpu::survey(choice);
  protocol::Devices list;
  for (const auto& device : catalogue.devices) {
    const auto number = catalogue.number_of(device);
    list.devices.push_back({to_string(device.id), device.name, device.memory_bytes,
                            number ? static_cast<int>(*number) : -1, device.pci_address});
    if (device.vendor != gpu::Vendor::other)
      list.devices.back().vendor = device.vendor == gpu::Vendor::amd ? "amd" : "nvidia";
    if (device.is_gpu) list.devices.back().integrated = device.shares_host_memory;
  }
  for (const auto& backend : catalogue.absent) list.absent.push_back(backend.text());
  return list;
}

// The loop's thread talks to the master, so that heartbeats go on whatever the device does.
class Worker {
 public:
  explicit Worker(WorkerSettings settings) : settings_{std::move(settings)} {}

  [[noreturn]] void run() {
    master_ =
        connect(loop_, {settings_.master}, kGreetingTimeout,
                {.opened = [this] { greet(); },
                 .received = [this](std::string_view line) { guarded([&] { receive(line); }); },
                 .closed = [this](const std::string& reason) { master_left(reason); }});
    loop_.every(kHeartbeat, [this] { guarded([this] { beat(); }); });
    loop_.on_interrupt([this] { loop_.stop(); });
    loop_.run();
    std::_Exit(status_);
  }

 private:
  enum class Phase : std::uint8_t { connecting, greeting, serving, leaving };

  // From any thread. Nothing follows a failure.
  void send(const protocol::Message& message) {
    loop_.post([this, line = protocol::encode(message),
                is_last = std::holds_alternative<protocol::Failure>(message)] {
      if (phase_ == Phase::leaving) return;
      master_->send(line);
      if (is_last) leave(1);
    });
  }

  // From any thread.
  void guarded(const std::function<void()>& work) {
    const auto report = [this](Fault fault, const std::string& message) {
      // First, since the master ends a worker as soon as it hears of its failure.
      log::error_lines(message);
      send(protocol::Failure{std::string{name_of(fault)}, message.substr(0, kLongestReport)});
    };
    try {
      work();
    } catch (const Error& error) {
      report(error.fault(), error.what());
    } catch (const std::exception& error) {
      report(Fault::system, error.what());
    }
  }

  void enter(Phase phase) {
    phase_ = phase;
    phase_began_ = awake_time();
  }

  // Stays a moment, for the master to read the last message and hang up.
  void leave(int status) {
    status_ = status;
    enter(Phase::leaving);
  }

  void greet() {
    enter(Phase::greeting);
    send(protocol::Hello{.token = settings_.token});
  }

  void master_left(const std::string& reason) {
    if (phase_ == Phase::connecting || phase_ == Phase::greeting) {
      log::error("Master {}: {}.", to_string(settings_.master), reason);
      status_ = 1;
    }
    loop_.stop();
  }

  void receive(std::string_view line) {
    if (phase_ == Phase::leaving || trimmed(line).empty()) return;
    std::visit(Overloaded{
                   [&](const protocol::Welcome& welcome) { start(welcome); },
                   [&](const protocol::Job& job) { miner().assign(job); },
                   [&](const protocol::Pause&) { miner().pause(); },
                   [&](const protocol::Failure& refusal) {
                     log::error("The master refuses this worker: {}", refusal.message);
                     leave(1);
                   },
                   [](const auto&) {},
               },
               protocol::decode(line));
  }

  Miner& miner() {
    if (!miner_) throw Error{Fault::protocol, "the master sent work before its welcome"};
    return *miner_;
  }

  void start(const protocol::Welcome& welcome) {
    if (phase_ != Phase::greeting) throw Error{Fault::protocol, "the master sent a second welcome"};
    if (welcome.version != protocol::kVersion) {
      throw Error{Fault::protocol,
                  "the master speaks protocol version {}, and this worker {}. Update the older.",
                  welcome.version, protocol::kVersion};
    }
    const Puzzle puzzle = welcome.asked();
    if (welcome.settings) settings_.usage.take(welcome.settings->text);
    enter(Phase::serving);
    if (welcome.send_log.value_or(false)) {
      log::redirect([this](log::Level level, std::string_view message) {
        send(protocol::Log{std::string{name_of(level)},
                           std::string{message.substr(0, kLongestReport)}});
      });
    }
    miner_.emplace(
        puzzle, hangs_, [this](const auto& message) { send(message); }, settings_.usage.intensity);
    run_detached([this, welcome] { guarded([&] { use_device(welcome); }); });
  }

  void use_device(const protocol::Welcome& welcome) {
    Time deadline = hangs_.expect_by(awake_time() + kLongestStart);
    if (settings_.list_devices) {
      send(list_devices(settings_.device));
      return loop_.post([this] { leave(0); });
    }
    const auto card = gpu::survey(settings_.device)
                          .find_again(settings_.device, welcome.pci_address.value_or(""));
    const auto options = options_of(settings_.usage, welcome.asked());
    const auto info = gpu::imitating(card, options.imitated);
    claim(card);
    if (!info.is_gpu) {
      hangs_.done(deadline);
      deadline = hangs_.expect_by(awake_time() + longest_start_on_a_cpu(welcome.asked()));
    }
    loop_.post([this, address = info.pci_address] {
      sensors_.emplace([this, address] {
        return sensors::read(address, {settings_.usage.thermometer, settings_.usage.uses_nvml});
      });
    });
    // Never destroyed: after a fault that could block, and the report must get out.
    trimmer_ = open_trimmer(info, options);
    miner().run(*trimmer_, [&] {
      hangs_.done(deadline);
      send(protocol::Ready{to_string(info.id), info.name, trimmer_->description(),
                           name_of(options.puzzle)});
    });
  }

  // Two may share a card on purpose, so this keeps nobody out.
  void claim(const gpu::DeviceInfo& card) {
    const auto folder = platform::cache_folder() / "cards";
    if (card.id.kind == DeviceChoice::Kind::cpu || !folder.has_parent_path()) return;
    std::error_code ignored;
    std::filesystem::create_directories(folder, ignored);
    const auto name =
        join(split(card.pci_address.empty() ? to_string(card.id) : card.pci_address, ":."), "-");
    if (!claim_.emplace(folder / (name + ".lock")).try_take())
      log::warning(
          "another Corella is mining on this card, so it will be slow or run out of memory. Stop "
          "one of them, or give each its own --devices.");
  }

  void beat() {
    const Time now = awake_time();
    const Duration in_phase = now - phase_began_;
    if (phase_ == Phase::leaving && in_phase >= kHeartbeat) loop_.stop();
    if (phase_ == Phase::greeting && in_phase > kGreetingTimeout) master_left("it sent no welcome");
    if (phase_ != Phase::serving) return;

    if (hangs_.hung(now)) throw hang_of(to_string(settings_.device));
    auto progress = miner().progress();
    const auto reading = sensors_ ? sensors_->latest(Clock::now()) : sensors::Reading{};
    progress.celsius = reading.celsius;
    progress.fan_percent = reading.fan_percent;
    progress.watts = reading.watts;
    send(progress);
  }

  WorkerSettings settings_;
  EventLoop loop_;
  std::unique_ptr<Connection> master_;
  Phase phase_ = Phase::connecting;
  Time phase_began_;
  int status_ = 0;
  HangDetector hangs_;
  std::optional<platform::FileLock> claim_;
  std::unique_ptr<Trimmer> trimmer_;
  std::optional<Miner> miner_;
  std::optional<sensors::Watcher> sensors_;
};

}  // namespace

void run_worker(const WorkerSettings& settings) { Worker{settings}.run(); }

}  // namespace corella
