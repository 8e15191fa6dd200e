#include "miner/mining_run.hpp"

#include <cctype>
#include <future>
#include <tuple>

#include "console/mining_report.hpp"
#include "console/output.hpp"
#include "console/status_table.hpp"
#include "platform/console.hpp"
#include "platform/system.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr Duration kPublishingPeriod = 500ms;
constexpr Duration kKeyboardPeriod = 100ms;
constexpr Duration kLongestControl = 5s;
constexpr int kDeadCardStatus = 42;  // lolMiner's, which rigs' scripts look for
constexpr const char* kKeys = "Keys: s status, p pause, r resume, q quit";

}  // namespace

MiningRun::MiningRun(Settings settings, SettingSources sources)
    : settings_{std::move(settings)},
      sources_{std::move(sources)},
      master_{loop_,
              with_test_pool(),
              {.settled =
                   [this](const Finding& finding) {
                     if (settings_.json) print_share_json(finding);
                   },
               .card_died = [this](const WorkerStatus& worker) { mind_dead_card(worker); }}} {
  if (const auto address = settings_.api_address()) serve_api(*address);
}

const MiningSettings& MiningRun::with_test_pool() {
  MiningSettings& mining = settings_.mining;
  if (!settings_.uses_test_pool()) return mining;
  const auto& pool = test_pool_.emplace(
      loop_, Address{"127.0.0.1", 0},
      testpool::Rules{.coin = settings_.test_coin(), .proof_size = mining.puzzle.proof_size});
  mining.pools = {{{pool.address()}, "demo"}};
  return mining;
}

int MiningRun::run() {
  log_summary(settings_);
  if (platform::is_terminal(stdin)) log::info("  {}", kKeys);
  platform::keep_awake(true);

  platform::Keyboard keyboard;
  loop_.every(kKeyboardPeriod, [&] {
    if (const auto key = keyboard.pressed()) take_key(*key);
  });
  loop_.on_interrupt([this] { master_.stop(); });
  if (const auto hangup = platform::hangup_signal()) {
    loop_.on_signal(*hangup, [this, has_terminal = platform::has_terminal()] {
      if (has_terminal) return master_.stop();
      std::ignore = reload();
    });
  }
  if (settings_.status_period)
    loop_.every(*settings_.status_period, [this] { print_status(status(), false, settings_); });
  if (settings_.speed_period)
    loop_.every(*settings_.speed_period,
                [this] { log::info("{}", speed_line(status(), settings_.style)); });
  if (settings_.duration) loop_.every(*settings_.duration, [this] { master_.stop(); });

  try {
    loop_.run();
  } catch (const Error& error) {
    master_.abort();
    log::error_lines(error.what());
    exit_status_ = std::max(exit_status_, exit_status_of(error));
  }
  const MiningStatus summary = status();
  if (!summary.workers.empty()) print_status(summary, true, settings_);
  return exit_status_;
}

MiningStatus MiningRun::status() const {
  MiningStatus status = master_.status();
  status.rig_name = settings_.rig_name;
  status.price_of_kwh = settings_.price_of_kwh;
  status.is_demo = test_pool_.has_value();
  status.can_be_controlled = !settings_.api_token.empty();
  return status;
}

void MiningRun::serve_api(const Address& address) {
  const auto pass_to_master = [this](api::Control control) {  // on the API's thread
    const auto task =
        std::make_shared<std::packaged_task<void()>>([this, control] { carry_out(control); });
    auto outcome = task->get_future();
    loop_.post([task] { (*task)(); });
    if (outcome.wait_for(kLongestControl) != std::future_status::ready)
      throw Error{Fault::system, "The master is not responding. It may still carry this out."};
    outcome.get();
  };
  auto& service =
      api_.emplace(address, status(), api::Controls{settings_.api_token, pass_to_master});
  loop_.every(kPublishingPeriod, [this, &service] { service.publish(status()); });
}

void MiningRun::carry_out(api::Control control) {
  if (control == api::Control::reload) {
    if (const auto refusal = reload()) throw Error{*refusal};
  } else {
    master_.set_paused(control == api::Control::pause);
    platform::keep_awake(control != api::Control::pause);
  }
  if (api_) api_->publish(status());
}

std::optional<Error> MiningRun::reload() {
  Settings fresh;
  try {
    const auto& path = settings_.config_path;
    if (path.empty())
      throw Error{Fault::usage,
                  "there is no file to read again. Start Corella with --config FILE."};
    fresh = sources_.read();
  } catch (const Error& error) {
    master_.announce(log::Level::error, formatted("The reload changed nothing: {}", error.what()));
    return error;
  }
  log::set_level(fresh.log_level);
  master_.announce(log::Level::info, "The config file was read again.");
  if (!test_pool_ && !fresh.uses_test_pool()) master_.reconfigure(fresh.mining);
  if (const auto flags = changes_that_need_a_restart(settings_, fresh); !flags.empty())
    master_.announce(log::Level::warning,
                     formatted("It takes a restart to change {}.", join(flags, ", ")));
  return std::nullopt;
}

void MiningRun::take_key(char key) {
  switch (std::tolower(static_cast<unsigned char>(key))) {
    case 's':
      return print_status(status(), false, settings_);
    case 'p':
      return carry_out(api::Control::pause);
    case 'r':
      return carry_out(api::Control::resume);
    case 'q':
      return master_.stop();
    case 'h':
    case '?':
      return log::info("{}", kKeys);
    default:
      return;
  }
}

void MiningRun::mind_dead_card(const WorkerStatus& worker) {
  if (settings_.on_dead_card() == OnDeadCard::exit) {
    log::error("Exiting with status {}, as --watchdog exit asks.", kDeadCardStatus);
    exit_status_ = kDeadCardStatus;
    master_.stop();
  } else if (settings_.on_dead_card() == OnDeadCard::run_script) {
    const std::string& script = settings_.watchdog_script;
    const auto card = worker.gpu ? std::to_string(*worker.gpu) : worker.device;
    log::warning("Running {} for card {}.", script, card);
    try {
      platform::start_and_forget({script, {script, card, worker.last_error}});
    } catch (const std::system_error& error) {
      log::error(
          "--watchdogscript: {} cannot be run: {}. Try it by hand, and check its first line.",
          script, trimmed(error.code().message()));
    }
  }
}

}  // namespace corella
