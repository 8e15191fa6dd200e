#include "miner/mining_run.hpp"

#include <cctype>
#include <cstdlib>
#include <future>
#include <tuple>
#include <utility>

#include "api/service.hpp"
#include "config/login.hpp"
#include "console/mining_report.hpp"
#include "console/output.hpp"
#include "console/status_table.hpp"
#include "master/master.hpp"
#include "miner/alarms.hpp"
#include "platform/console.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "testpool/server.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr Duration kPublishingPeriod = 500ms;
constexpr Duration kKeyboardPeriod = 100ms;
constexpr Duration kLongestControl = 5s;
constexpr Duration kApiRetryPeriod = 2s;
constexpr int kDeadCardStatus = 42;  // lolMiner's, which rigs' scripts look for
constexpr const char* kKeys = "Keys: s status, p pause, r resume, q quit";

void start_hook(std::string_view flag, const std::vector<std::string>& words) {
  try {
    platform::start_and_forget({words.at(0), words});
  } catch (const std::system_error& error) {
    log::error("{}: {} cannot be run: {}. Try it by hand, and check its first line.", flag,
               words[0], trimmed(error.code().message()));
  }
}

// A master, and the ways in which its owner watches and steers it: the console, keys, signals, the
// API and the watchdog.
class MiningRun {
 public:
  MiningRun(Settings settings, SettingSources sources);

  // Returns the exit status.
  [[nodiscard]] int run();

 private:
  [[nodiscard]] const MiningSettings& with_test_pool();
  [[nodiscard]] MiningStatus status() const;
  void listen_to_signals();
  void serve_api();
  void publish();
  void sound(const Alarms::Alarm& alarm) const;
  void carry_out(api::Control control);
  // Tells of what was wrong with the file, and returns that.
  [[nodiscard]] std::optional<Error> reload();
  void take_key(char key);
  void mind_dead_card(const WorkerStatus& worker);

  Settings settings_;  // of the start, but for the prices
  SettingSources sources_;
  EventLoop loop_;
  std::optional<testpool::Server> test_pool_;
  Master master_;
  std::optional<api::Service> api_;
  std::string api_failure_;
  Alarms alarms_;
  bool has_shown_speed_ = false;
  int exit_status_ = 0;
};

MiningRun::MiningRun(Settings settings, SettingSources sources)
    : settings_{std::move(settings)},
      sources_{std::move(sources)},
      master_{loop_,
              with_test_pool(),
              {.settled =
                   [this](const Finding& finding) {
                     if (settings_.json) print_share_json(finding);
                   },
               .card_died = [this](const WorkerStatus& worker) { mind_dead_card(worker); }}},
      alarms_{settings_.mining.timeout} {}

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
  listen_to_signals();
  serve_api();
  loop_.every(kApiRetryPeriod, [this] { serve_api(); });
  loop_.every(kPublishingPeriod, [this] { publish(); });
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
    sound({error.what()});
    if (error.fault() == Fault::no_device)
      mind_dead_card({.device = "all", .last_error = error.what()});
    exit_status_ = std::max(exit_status_, exit_status_of(error));
  }
  const MiningStatus summary = status();
  if (!summary.workers.empty()) print_status(summary, true, settings_);
  return exit_status_;
}

void MiningRun::listen_to_signals() {
  loop_.on_interrupt([this] { master_.stop(); });
  if (const auto hangup = platform::hangup_signal()) {
    loop_.on_signal(*hangup, [this, has_terminal = platform::has_terminal()] {
      if (has_terminal) return master_.stop();
      std::ignore = reload();
    });
  }
  if (const auto suspension = platform::suspend_signal()) {
    loop_.on_signal(*suspension, [this] {
      const bool was_paused = master_.status().is_paused;
      master_.set_paused(true);
      log::drain(kKeyboardPeriod);
      platform::suspend();
      master_.set_paused(was_paused);
    });
  }
}

MiningStatus MiningRun::status() const {
  MiningStatus status = master_.status();
  status.rig_name = settings_.rig_name;
  status.prices = settings_.prices;
  if (!api_failure_.empty()) status.other_problems.push_back({"api", api_failure_});
  if (Coin& coin = status.pools.at(0).coin; coin == Coin::unknown) {
    // A main pool that has never answered still has a coin.
    coin = settings_.algorithm.named ? settings_.algorithm.named->coin()
                                     : coin_of_address_in(settings_.mining.pools[0].user);
  }
  status.is_demo = test_pool_.has_value();
  status.can_be_controlled = !settings_.api_token.empty();
  return status;
}

void MiningRun::serve_api() {
  const auto address = settings_.api_address();
  if (!address || api_) return;
  const auto pass_to_master = [this](api::Control control) {  // on the API's thread
    const auto task =
        std::make_shared<std::packaged_task<void()>>([this, control] { carry_out(control); });
    auto outcome = task->get_future();
    loop_.post([task] { (*task)(); });
    if (outcome.wait_for(kLongestControl) != std::future_status::ready)
      throw Error{Fault::system, "The master is not responding. It may still carry this out."};
    outcome.get();
  };
  const bool has_failed = !std::exchange(api_failure_, {}).empty();
  try {
    api_.emplace(*address, status(), api::Controls{settings_.api_token, pass_to_master});
    if (has_failed) master_.announce(log::Level::info, "The API has its port now.");
  } catch (const Error& error) {
    api_failure_ = formatted("The API {} Corella mines on, and keeps trying.", error.what());
    if (!has_failed) master_.announce(log::Level::error, api_failure_);
  }
}

void MiningRun::publish() {
  const MiningStatus now = status();
  if (api_) api_->publish(now);
  if (now.is_paused) return;  // as its owner wants
  for (const auto& alarm : alarms_.note(now.problems_by_subject(), awake_time())) sound(alarm);
  // The first status would otherwise be half a minute off.
  if (now.graphs_per_second() > 0 && !std::exchange(has_shown_speed_, true) &&
      settings_.status_period)
    print_status(now, false, settings_);
}

void MiningRun::sound(const Alarms::Alarm& alarm) const {
  if (settings_.problem_program.empty()) return;
  start_hook("--on-problem",
             {settings_.problem_program, printable(join(split(alarm.text, "\n"), " ")),
              alarm.is_raised ? "raised" : "cleared"});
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
    // Opening a pipe would wait for a writer.
    if (std::error_code unknown; std::filesystem::is_other(platform::path_of(path), unknown))
      throw Error{Fault::usage, "{} is a pipe or a device, which cannot be read again. Use a file.",
                  path};
    fresh = sources_.read();
  } catch (const Error& error) {
    master_.announce(log::Level::error, formatted("The reload changed nothing: {}", error.what()));
    return error;
  }
  log::set_level(fresh.log_level);
  settings_.prices = fresh.prices;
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
    start_hook("--watchdogscript", {script, card, worker.last_error});
  }
}

}  // namespace

void run_miner(const Settings& settings, const SettingSources& sources) {
  if (!settings.log_file().empty()) log::copy_to_file(platform::path_of(settings.log_file()));
  // A closed, stalled or full log must not stop the mining.
  log::never_block();
  platform::survive_failed_writes();
  MiningRun mining{settings, sources};
  const int status = mining.run();
  log::drain(500ms);
  if (status != 0) let_user_read();
  std::_Exit(status);
}

}  // namespace corella
