#include "cli/mining_run.hpp"

#include <cctype>
#include <future>
#include <tuple>

#include "cli/mining_report.hpp"
#include "cli/output.hpp"
#include "platform/console.hpp"
#include "platform/system.hpp"

namespace corella::cli {
namespace {

using namespace std::chrono_literals;

constexpr Duration kPublishingPeriod = 500ms;
constexpr Duration kKeyboardPeriod = 100ms;
constexpr Duration kLongestControl = 5s;
constexpr int kDeadCardStatus = 42;  // lolMiner's, which rigs' scripts look for
constexpr const char* kKeys = "Keys: s status, p pause, r resume, q quit";

}  // namespace

MiningRun::MiningRun(const MineOptions& options, MiningSettings settings,
                     std::function<Reread()> reread)
    : options_{options},
      reread_{std::move(reread)},
      settings_{with_test_pool(std::move(settings))},
      master_{loop_,
              settings_,
              {.settled =
                   [this](const Finding& finding) {
                     if (options_.json) print_share_json(finding);
                   },
               .card_died = [this](const WorkerStatus& worker) { mind_dead_card(worker); }}} {
  if (const auto address = options_.api_address()) serve_api(*address);
}

MiningSettings MiningRun::with_test_pool(MiningSettings settings) {
  if (!options_.uses_test_pool()) return settings;
  const auto& pool = test_pool_.emplace(
      loop_, Address{"127.0.0.1", 0},
      testpool::Rules{.coin = options_.coin(), .proof_size = settings.puzzle.proof_size});
  settings.pools = {{{pool.address()}, "demo"}};
  return settings;
}

int MiningRun::run() {
  log_summary(settings_, options_);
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
  if (options_.status_period)
    loop_.every(*options_.status_period, [this] { print_status(status(), false, options_); });
  if (options_.speed_period)
    loop_.every(*options_.speed_period,
                [this] { log::info("{}", speed_line(status(), options_.style)); });
  if (options_.duration) loop_.every(*options_.duration, [this] { master_.stop(); });

  try {
    loop_.run();
  } catch (const Error& error) {
    master_.abort();
    log::error_lines(error.what());
    exit_status_ = std::max(exit_status_, exit_status_of(error));
  }
  const MiningStatus summary = status();
  if (!summary.workers.empty()) print_status(summary, true, options_);
  return exit_status_;
}

MiningStatus MiningRun::status() const {
  MiningStatus status = master_.status();
  status.rig_name = options_.rig_name;
  status.is_demo = test_pool_.has_value();
  status.can_be_controlled = !options_.api_token.empty();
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
      api_.emplace(address, status(), api::Controls{options_.api_token, pass_to_master});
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
  Reread fresh;
  try {
    fresh = reread_();
  } catch (const Error& error) {
    master_.announce(log::Level::error, formatted("The reload changed nothing: {}", error.what()));
    return error;
  }
  log::set_level(fresh.log_level);
  master_.announce(log::Level::info, "The config file was read again.");
  if (!test_pool_ && !fresh.settings.pools.empty()) master_.reconfigure(fresh.settings);
  if (!fresh.flags_that_need_a_restart.empty()) {
    master_.announce(log::Level::warning, formatted("It takes a restart to change {}.",
                                                    join(fresh.flags_that_need_a_restart, ", ")));
  }
  return std::nullopt;
}

void MiningRun::take_key(char key) {
  switch (std::tolower(static_cast<unsigned char>(key))) {
    case 's':
      return print_status(status(), false, options_);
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
  if (options_.on_dead_card() == OnDeadCard::exit) {
    log::error("Exiting with status {}, as --watchdog exit asks.", kDeadCardStatus);
    exit_status_ = kDeadCardStatus;
    master_.stop();
  } else if (options_.on_dead_card() == OnDeadCard::run_script) {
    const std::string& script = options_.watchdog_script;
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

}  // namespace corella::cli
