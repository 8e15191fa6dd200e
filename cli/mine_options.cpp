#include "cli/mine_options.hpp"

#include <algorithm>
#include <tuple>

#include "config/algorithm.hpp"
#include "config/values.hpp"
#include "support/error.hpp"
#include "support/random.hpp"

namespace corella::cli {
namespace {

constexpr unsigned kHottest = 120;
constexpr unsigned kMostDigits = 6;
constexpr std::size_t kLongestRigName = 64;
constexpr unsigned kMostLatencyMilliseconds = 600'000;
constexpr const char* kUsualLogFile = "logs/corella.log";

// "on" leaves it at the default.
std::optional<OnDeadCard> parse_watchdog(std::string_view text) {
  const auto word = lower_case(trimmed(text));
  if (word == "exit") return OnDeadCard::exit;
  if (word == "script") return OnDeadCard::run_script;
  if (const auto is_on = to_switch(word))
    return *is_on ? std::nullopt : std::optional{OnDeadCard::carry_on};
  throw Error{Fault::usage, "--watchdog: choose exit, script or off."};
}

std::optional<Duration> parse_period(std::string_view setting, std::string_view text) {
  if (is_zero(text)) return std::nullopt;
  return from_seconds(parse_seconds(setting, text));
}

std::string parse_token(std::string_view text) {
  const std::string token{trimmed(text)};
  if (token == printable(token) && token.find(' ') == std::string::npos) return token;
  throw Error{Fault::usage, "--api-token: use ASCII letters, digits and signs, without spaces."};
}

void require_program(std::string_view flag, const std::string& path) {
  if (!platform::can_be_run(path))
    throw Error{Fault::usage, "{}: {} cannot be run. Give a program's path.", flag, path};
}

}  // namespace

void MineOptions::declare(Flags& flags) {
  foreign.declare(flags);
  flags.config_file(config_path);
  flags.toggle("--dry-run", "Check the settings, print them, and exit", dry_run);
  declare_pools(flags);
  declare_work(flags);
  declare_devices(flags);
  declare_watchdog(flags);
  declare_api(flags);
  declare_console(flags);
}

void MineOptions::declare_pools(Flags& flags) {
  const auto into = [](std::vector<std::string>& values) {
    return [&values](const std::string& text) { values.push_back(text); };
  };
  // Each value is checked as it comes, so that an error in a config file gets its line.
  const auto checked_into = [](std::vector<std::string>& values, auto parse) {
    return [&values, parse](const std::string& text) {
      std::ignore = parse(text);
      values.push_back(text);
    };
  };
  flags.section("Pools");
  flags.repeated("--pool", "[stratum+ssl://]HOST:PORT", "A pool; repeat it for backups",
                 checked_into(pools_.pools, [](const auto& text) {
                   return lacks_port(text) ? PoolAddress{} : parse_pool_address(text);
                 }));
  flags.repeated("--user,-u", "LOGIN", "The login, for all pools or one for each",
                 into(pools_.users));
  flags.repeated("--pass", "PASSWORD", "The password, for all pools or one for each",
                 [this, &flags](const std::string& text) {
                   pools_.passwords.push_back(text);
                   pools_.pools_before_password =
                       flags.count_before("--pass", {"--pool", "--server"});
                 });
  flags.repeated(
      "--tls", "on|off", "Use TLS, as stratum+ssl:// does, for all pools or for each",
      checked_into(pools_.tls, [](const auto& text) { return parse_switch("--tls", text); }), "on");
  flags.repeated("--tls-fingerprint", "SHA256|none",
                 "Trust this certificate alone, for all pools or one for each",
                 checked_into(pools_.fingerprints, parse_fingerprint));
  flags.repeated("--tls-verify", "on|off", "Check the certificate, for all pools or for each (on)",
                 checked_into(pools_.certificate_checks,
                              [](const auto& text) { return parse_switch("--tls-verify", text); }),
                 "on");
  flags.repeated("--server,-s", "HOST", "With --port, in place of --pool", into(pools_.servers));
  flags.repeated(
      "--port,-n", "N", "For all pools that are given without one, or one for each",
      checked_into(pools_.ports, [](const auto& text) { return parse_port("--port", text); }));
  flags.value("--socks5", "HOST:PORT",
              "Reach all pools through this proxy, which looks up their names",
              [this](const auto& text) { pools_.proxy = parse_proxy_address(text); });
  flags.value("--max-latency", "MS", "Prefer a backup to a pool that answers slower (0: never)",
              [this](const auto& text) {
                // lolMiner's further values are for the other coin in dual mining.
                const unsigned most =
                    parse_number_list("--max-latency", text, 0, kMostLatencyMilliseconds).front();
                if (most > 0) settings_.max_latency = std::chrono::milliseconds{most};
              });
  flags.value("--timeout", "S",
              "The deadline on each step with a pool, and on a silent worker (15)",
              [this](const auto& text) {
                settings_.timeout = from_seconds(parse_seconds("--timeout", text));
              });
  flags.toggle("--demo", "Mine on a built-in test pool, with graphs that suit the devices", demo_);
  flags.overrides("--pool", {"--server", "--port", "--demo"});
  flags.overrides("--server", {"--pool", "--demo"});
  flags.overrides("--demo", {"--pool", "--server", "--port"});
}

void MineOptions::declare_work(Flags& flags) {
  flags.section("Work");
  algorithm_.declare(flags);
  flags.toggle("--list-algos", "List the algorithms and their coins, and exit", list_algorithms);
  flags.value("--benchmark", "NAME", "Mine this algorithm on the test pool, whatever else is given",
              [this](const auto& text) { benchmark_ = parse_algorithm(text).puzzle; });
  declare_proof_size(flags, settings_.puzzle.proof_size);
  flags.value("--start-nonce", "N", "Replay from this nonce (random)",
              [this](const auto& text) { start_nonce_ = parse_integer("--start-nonce", text); });
  flags.value("--seconds", "S", "Stop after this long (never)", [this](const auto& text) {
    duration = from_seconds(parse_seconds("--seconds", text));
  });
  flags.overrides("--algo", {"--coin", "--edge-bits"});
  flags.overrides("--coin", {"--algo", "--edge-bits"});
  flags.overrides("--edge-bits", {"--algo", "--coin"});
}

void MineOptions::declare_devices(Flags& flags) {
  flags.section("Devices");
  flags.list("--devices,--device,-d", "D,D,...",
             "GPU numbers, BUS:SLOT, cuda:N, opencl:N or cpu; or AMD or NVIDIA (all cards)",
             [this](const auto& text) {
               const auto vendor = lower_case(trimmed(text));
               if (vendor == "amd" || vendor == "nvidia") {
                 settings_.vendor = vendor;
               } else {
                 settings_.devices = parse_devices(text);
               }
             });
  flags.toggle("--cuda", "Mine on the cards that CUDA runs (on)", settings_.uses_cuda);
  flags.toggle("--opencl", "Mine on the cards that only OpenCL runs (on)", settings_.uses_opencl);
  flags.toggle("--list-devices", "List the devices, and exit", list_devices);
  flags.value("--worker-program", "PATH", "Run this in place of corella for each worker",
              [this](const auto& text) { worker_program_ = text; });
  sensors_.declare(flags);
  plan_.declare_without_memory(flags);

  const auto numbers = [&](const char* name, const char* placeholder, const char* help,
                           std::vector<unsigned>& values, unsigned least, unsigned most) {
    flags.list(name, placeholder, help, [=, &values](const auto& text) {
      values = parse_number_list(name, text, least, most);
    });
  };
  flags.section("One value for all cards, or one for each");
  flags.list("--memory", "SIZE,...", "Allocate at most this on the card, such as 11GiB",
             [this](const auto& text) { cards_.memory = parse_memory_list(text); });
  numbers("--intensity", "1..100,...", "Work for this percentage of the time (100)",
          cards_.intensity, 1, kFullIntensity);
  numbers("--tstop", "CELSIUS,...", "Pause a card that is this hot (never)", cards_.stop_celsius, 0,
          kHottest);
  numbers("--tstart", "CELSIUS,...", "Resume it once it is this cool (10 below --tstop)",
          cards_.start_celsius, 0, kHottest);
  flags.overrides("--tstop", {"--tstart"});
}

void MineOptions::declare_watchdog(Flags& flags) {
  flags.section("When restarts do not cure a card");
  flags.repeated(
      "--watchdog", "exit|script|off",
      "Exit with status 42, run the script, or mine on with the others (script, if there is one)",
      [this](const auto& text) { on_dead_card_ = parse_watchdog(text); }, "on");
  flags.value("--watchdogscript", "PATH", "The script, which gets the card and the reason",
              [this](const auto& text) { watchdog_script = text; });
}

void MineOptions::declare_api(Flags& flags) {
  flags.section("API");
  flags.value("--api-port", "[HOST:]PORT",
              "Serve the dashboard, the JSON status and metrics (0: off)",
              [this, &flags](const auto& text) {
                if (text.find(':') != std::string::npos) {
                  flags.overrides("--api-port", {"--api-host"});
                  api_ = parse_address("--api-port", text);
                } else {
                  api_.port = parse_port("--api-port", text, 0);
                }
              });
  flags.value("--api-host", "HOST",
              "Where to serve them; 0.0.0.0 for the whole network (127.0.0.1)",
              [this](const auto& text) {
                api_host_ = trimmed(text).empty() ? "" : parse_host("--api-host", text);
              });
  flags.value("--api-token", "TOKEN", "Let those who know it pause, resume and reload (read-only)",
              [this](const auto& text) { api_token = parse_token(text); });
  flags.value("--rig-name", "NAME", "What the status, the dashboard and the metrics call this rig",
              [this](const auto& text) {
                rig_name = trimmed(text);
                if (rig_name.size() > kLongestRigName)
                  throw Error{Fault::usage, "--rig-name: give a name of up to {} bytes.",
                              kLongestRigName};
              });
}

void MineOptions::declare_console(Flags& flags) {
  flags.section("Console and log");
  flags.value("--status-seconds", "S", "How often to print the status; 0 for never (30)",
              [this](const auto& text) { status_period = parse_period("--status-seconds", text); });
  flags.value("--speed-seconds", "S", "How often to log a line with the speeds alone (never)",
              [this](const auto& text) { speed_period = parse_period("--speed-seconds", text); });
  flags.value("--digits", "N", "Decimals in a speed (2)", [this](const auto& text) {
    style.speed_decimals = static_cast<int>(parse_integer("--digits", text, 0, kMostDigits));
  });
  flags.toggle("--pec", "Show the energy of a graph (on)", style.shows_energy);
  flags.value("--electricity-cost", "PRICE",
              "Show what the cards cost a day at this price of a kWh", [this](const auto& text) {
                if (!is_zero(text)) style.price_of_kwh = parse_amount("--electricity-cost", text);
              });
  flags.value("--log-file", "PATH", "Also log to this file, and four older ones of 10 MiB",
              [this](const auto& text) { log_file_ = text; });
  flags.repeated(
      "--log", "on|off",
      formatted("Log to --log-file, or else to {} (on with --log-file)", kUsualLogFile),
      [this](const auto& text) { logs_to_file_ = parse_switch("--log", text); }, "on");
  flags.overrides("--log-file", {"--log"});
  flags.toggle("--no-color", "No colour, even on a terminal", no_colour);
  flags.toggle("--json", "Print shares and status as JSON, one value a line", json);
}

Puzzle MineOptions::puzzle() const {
  Puzzle puzzle = benchmark_.value_or(algorithm_.puzzle());
  puzzle.proof_size = settings_.puzzle.proof_size;
  return puzzle;
}

MiningSettings MineOptions::settings() const {
  try {
    return combined();
  } catch (const Error& error) {
    if (config_path.empty()) throw;
    throw Error{error.fault(), "{} (That includes the settings in {}.)", error.what(), config_path};
  }
}

MiningSettings MineOptions::combined() const {
  foreign.refuse_if_harmful();
  MiningSettings settings = settings_;
  if (!benchmark_) settings.pools = parse_pools(pools_);
  if (uses_test_pool() == !settings.pools.empty()) {
    throw Error{Fault::usage,
                "give either --pool HOST:PORT, or --demo for the built-in test pool."};
  }
  settings.puzzle = puzzle();
  settings.cpu_fallback = demo_;
  if (!algorithm_.chosen() && !benchmark_)
    settings.sizing = demo_ ? Sizing::by_devices : Sizing::by_chain;
  if (demo_ && algorithm_.named_coin) settings.sizing = Sizing::by_devices;
  if (settings.sizing == Sizing::by_devices && !algorithm_.chosen())
    settings.puzzle.edge_bits = kDemoEdgeBitsOnGpus;
  settings.start_nonce = start_nonce_.value_or(random_number());
  settings.cards = parse_cards(cards_);
  if (!settings.devices.empty() && settings.devices[0] != DeviceChoice{} && settings.uses_cuda &&
      settings.uses_opencl)
    std::ignore = one_for_each(settings.cards, settings.devices.size());

  if (std::ranges::any_of(settings.cards, [](const CardSettings& card) {
        return card.temperature_limits && card.temperature_limits->start == 0;
      }))
    log::warning(
        "With --tstart 0, a card that has paused stays so. Leave it out to have it resume.");
  if (on_dead_card_ == OnDeadCard::run_script && watchdog_script.empty())
    log::warning("--watchdog script does nothing until --watchdogscript names the script.");
  if (!api_address() && !(api_host_.empty() && api_token.empty()))
    log::warning("--api-host and --api-token do nothing until --api-port turns the API on.");
  if (on_dead_card() == OnDeadCard::run_script)
    require_program("--watchdogscript", watchdog_script);
  require_program("--worker-program", worker_program_);
  settings.worker_command = {worker_program_, {"corella", "worker"}};
  for (const auto& arguments : {plan_.arguments(), sensors_.arguments()})
    std::ranges::copy(arguments, std::back_inserter(settings.worker_command.words));
  return settings;
}

TrimmerOptions MineOptions::trimmer_options() const {
  TrimmerOptions options = plan_.for_puzzle(puzzle());
  if (!cards_.memory.empty()) options.memory_cap = parse_size("--memory", cards_.memory[0]);
  return options;
}

std::string MineOptions::log_file() const {
  if (!logs_to_file_.value_or(!log_file_.empty())) return {};
  return log_file_.empty() ? kUsualLogFile : log_file_;
}

OnDeadCard MineOptions::on_dead_card() const {
  const OnDeadCard action = on_dead_card_.value_or(OnDeadCard::run_script);
  return action == OnDeadCard::run_script && watchdog_script.empty() ? OnDeadCard::carry_on
                                                                     : action;
}

std::optional<Address> MineOptions::api_address() const {
  if (api_.port == 0) return std::nullopt;
  if (api_host_.empty() && !api_.host.empty()) return api_;
  return Address{api_host_.empty() ? "127.0.0.1" : api_host_, api_.port};
}

}  // namespace corella::cli
