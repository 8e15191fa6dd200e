#include "config/settings.hpp"

#include <tuple>

#include "config/field.hpp"
#include "config/login.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

using Form = Setting::Form;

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

// 0 turns it off.
std::optional<Duration> parse_period(std::string_view flag, std::string_view text) {
  return is_zero(text) ? std::nullopt : std::optional{parse_time(flag, text)};
}

double parse_price(std::string_view flag, std::string_view text) {
  return is_zero(text) ? 0 : parse_amount(flag, text);
}

// Explorers write 23400 as 23.4k.
double parse_speed(std::string_view flag, std::string_view text) {
  auto number = lower_case(trimmed(text));
  const bool is_in_thousands = number.ends_with('k');
  if (is_in_thousands) number.pop_back();
  if (number.find_first_not_of("0123456789.e+ ") == std::string::npos)
    return parse_amount(flag, number) * (is_in_thousands ? 1000 : 1);
  throw Error{Fault::usage,
              "{}: write the graphs a second like 23400 or 23.4k, with no comma and no unit.",
              flag};
}

// lolMiner's further values are for the other coin in dual mining.
std::optional<Duration> parse_latency(std::string_view flag, std::string_view text) {
  const unsigned most = parse_number_list(flag, text, 0, kMostLatencyMilliseconds).front();
  return most == 0 ? std::nullopt : std::optional<Duration>{std::chrono::milliseconds{most}};
}

std::string parse_token(std::string_view flag, std::string_view text) {
  const std::string token{trimmed(text)};
  if (token == printable(token) && token.find(' ') == std::string::npos) return token;
  throw Error{Fault::usage, "{}: use ASCII letters, digits and signs, without spaces.", flag};
}

std::string parse_rig_name(std::string_view flag, std::string_view text) {
  if (trimmed(text).size() <= kLongestRigName) return std::string{trimmed(text)};
  throw Error{Fault::usage, "{}: give a name of up to {} bytes.", flag, kLongestRigName};
}

Json json_of_pools(const MiningSettings& mining) {
  Json pools = Json::array();
  for (const PoolSettings& pool : mining.pools) {
    pools.push_back(
        {{"pool", to_string(pool)},
         {"user", pool.user},
         {"has_pass", !pool.password.empty()},
         {"tls_verify", pool.checks_certificate},
         {"max_latency_seconds", json_of(mining.max_latency)},
         {"socks5", pool.proxy ? Json(to_string(*pool.proxy)) : Json()},
         {"tls_fingerprint", pool.fingerprint ? Json(to_hex(*pool.fingerprint)) : Json()}});
  }
  return pools;
}

void declare_pools(SettingTable& table, Settings& all) {
  PoolFlags& given = all.pool_flags;
  // Each value is checked as it comes, so that an error in a file gets its line.
  const auto each = [&](const char* flags, const char* placeholder, const char* help,
                        std::vector<std::string>& values, auto check) -> Setting& {
    return table
        .value(flags, placeholder, help,
               [=, &values, flag = split(flags, ",")[0]](const auto& text) {
                 std::ignore = check(flag, text);
                 values.push_back(text);
               })
        .in_form(Form::repeated)
        .shown_as("pools")
        .reloaded();
  };
  table.section("Pools");
  each("--pool,--url,-o", "HOST:PORT",
       "A pool, after stratum+ssl:// for TLS; repeat it for backups", given.pools,
       [](const auto&, const auto& text) {
         return lacks_port(text) ? PoolAddress{} : parse_pool_address(text);
       })
      .replaces({"server", "port", "demo"})
      .basic()
      .shown_as("pools", [&all] { return json_of_pools(all.mining); });
  each("--user,-u", "LOGIN", "Your address or account, for all pools or for each", given.users,
       [](const auto&, const auto& text) { return parse_login(text); })
      .basic();
  each("--pass", "PASSWORD", "The password, if the pool wants one", given.passwords, as_typed)
      .secret()
      .basic();
  each("--tls,--ssl", "on|off", "Use TLS, as stratum+ssl:// does, for all pools or for each",
       given.tls, parse_switch)
      .implies("on");
  each("--tls-fingerprint", "SHA256|none",
       "Trust this certificate alone, for all pools or one for each", given.fingerprints,
       [](const auto&, const auto& text) { return parse_fingerprint(text); });
  each("--tls-verify,--ssl_verification", "on|off",
       "Check the certificate, for all pools or for each (on)", given.certificate_checks,
       parse_switch)
      .implies("on");
  each("--server,-s", "HOST", "With --port, in place of --pool", given.servers, as_typed)
      .replaces({"pool", "demo"});
  each("--port,-n", "N", "For all pools that are given without one, or one for each", given.ports,
       [](const auto& flag, const auto& text) { return parse_port(flag, text); });
  table
      .value("--socks5,--proxy", "HOST:PORT",
             "Reach all pools through this proxy, which looks up their names",
             [&given](const auto& text) { given.proxy = parse_proxy_address(text); })
      .shown_as("pools")
      .reloaded();
  field(table, "--max-latency", "MS", "Prefer a backup to a pool that answers slower (0: never)",
        all.mining.max_latency, parse_latency)
      .shown_as("pools", {})
      .reloaded();
  field(table, "--timeout", "S",
        "The deadline on each step with a pool, and on a silent worker (15)", all.mining.timeout,
        parse_time);
  table.toggle("--demo", "Try the rig on a built-in test pool", all.demo)
      .replaces({"pool", "server", "port"})
      .basic();
}

void declare_work(SettingTable& table, Settings& all) {
  table.section("Work");
  all.algorithm.declare(table);
  all.algorithm.declare_proof_size(table);
  table
      .value("--benchmark", "NAME", "Mine this algorithm on the test pool, whatever else is given",
             [&all](const auto& text) { all.benchmark = parse_algorithm(text); })
      .shown_as("edge_bits", [&mining = all.mining] {
        return mining.sizing == Sizing::by_devices ? Json() : Json(mining.puzzle.edge_bits);
      });
  table
      .toggle("--list-algos,--list-coins", "List the algorithms and their coins, and exit",
              all.list_algorithms)
      .shown_as("");
  field(table, "--start-nonce", "N", "Replay from this nonce (random)", all.mining.start_nonce,
        [](const auto& flag, const auto& text) { return parse_integer(flag, text); });
  field(table, "--seconds", "S", "Stop after this long (never)", all.duration, parse_time);
}

void declare_devices(SettingTable& table, Settings& all) {
  MiningSettings& mining = all.mining;
  table.section("Devices");
  table
      .value("--devices,--device,-d", "D,D,...",
             "Numbers or BUS:SLOT of cards, AMD, NVIDIA or cpu (all cards)",
             [&mining](const auto& text) {
               const auto vendor = lower_case(trimmed(text));
               if (vendor == "amd" || vendor == "nvidia") {
                 mining.vendor = vendor;
               } else {
                 mining.devices = parse_devices(text);
               }
             })
      .in_form(Form::list)
      .basic()
      .shown_as("devices", [&mining] {
        std::vector<std::string> names;
        std::ranges::transform(mining.devices, std::back_inserter(names),
                               [](const auto& each) { return to_string(each); });
        return names.empty() ? "all" : join(names, ",");
      });
  table.toggle("--cuda", "Mine on the cards that CUDA runs (on)", mining.uses_cuda);
  table.toggle("--opencl", "Mine on the cards that only OpenCL runs (on)", mining.uses_opencl);
  table.opposite("--no-cl", mining.uses_opencl);
  table.toggle("--list-devices,--list_devices", "List the cards, and exit", all.list_devices)
      .shown_as("")
      .basic();
  field(table, "--worker-program", "PATH", "Run this in place of corella for each worker",
        mining.worker_program, as_typed);
  all.device.declare_sensors(table);
  all.device.declare_plan(table);
}

void declare_cards(SettingTable& table, Settings& all) {
  // It is shown as a single value where that holds for all cards.
  const auto list = [&](const char* flags, const char* placeholder, const char* help, auto& values,
                        auto parse, auto of_card) -> Setting& {
    Setting& row =
        field(table, flags, placeholder, help, values, parse).in_form(Form::list).basic();
    return row.shown_as(row.member, [&cards = all.mining.cards, of_card] {
      std::vector<Json> each;
      std::ranges::transform(cards, std::back_inserter(each), of_card);
      return std::ranges::count(each, each.at(0)) == std::ssize(each) ? each[0] : Json(each);
    });
  };
  const auto numbers = [](unsigned least, unsigned most) {
    return [=](const auto& flag, const auto& text) {
      return parse_number_list(flag, text, least, most);
    };
  };
  const auto limit = [](unsigned TemperatureLimits::* which) {
    return [=](const CardSettings& card) {
      return card.temperature_limits ? Json(*card.temperature_limits.*which) : Json();
    };
  };
  CardFlags& given = all.card_flags;
  table.section("One value for all cards, or one for each");
  list("--memory", "SIZE,...", "Allocate at most this on the card, such as 11GiB", given.memory,
       parse_size_list, [](const CardSettings& card) { return json_of(card.device.memory_bytes); })
      .shown_as("memory_bytes");
  list("--intensity,-i", "1..100,...", "Work for this percentage of the time (100)",
       given.intensity, numbers(1, kFullIntensity),
       [](const CardSettings& card) { return Json(card.device.intensity); });
  list("--tstop,--templimit,-t", "CELSIUS,...", "Pause a card that is this hot; 0 for never (90)",
       given.stop_celsius, numbers(0, kHottest), limit(&TemperatureLimits::stop))
      .replaces({"tstart"});
  list("--tstart", "CELSIUS,...", "Resume it once it is this cool (10 below --tstop)",
       given.start_celsius, numbers(0, kHottest), limit(&TemperatureLimits::start));
}

void declare_watching(SettingTable& table, Settings& all) {
  table.section("Watching the rig");
  table
      .value("--api-port,--apiport,--api", "[HOST:]PORT",
             "Serve the dashboard, the JSON status and metrics (0: off)",
             [&all](const auto& text) {
               const bool has_host = text.find(':') != std::string::npos;
               all.api = has_host ? parse_address("--api-port", text)
                                  : Address{all.api.host, parse_port("--api-port", text, 0)};
             })
      .basic()
      .shown_as("api", [&all] { return all.api_address() ? Json(to_string(all.api)) : Json(); });
  table
      .value("--api-host,--apihost", "HOST",
             "Where to serve them; 0.0.0.0 for the whole network (127.0.0.1)",
             [&all](const auto& text) {
               if (!trimmed(text).empty()) all.api.host = parse_host("--api-host", text);
             })
      .basic()
      .shown_as("api");
  field(table, "--api-token", "TOKEN", "Let those who know it pause, resume and reload (read-only)",
        all.api_token, parse_token)
      .secret()
      .shown_as("has_api_token", [&all] { return !all.api_token.empty(); });
  field(table, "--rig-name", "NAME", "What the status, the dashboard and the metrics call this rig",
        all.rig_name, parse_rig_name)
      .basic();
  table
      .value("--watchdog,-w", "exit|script|off",
             "If restarts do not cure a card: exit with status 42, run the script, or mine on "
             "(script, if any)",
             [&all](const auto& text) { all.watchdog = parse_watchdog(text); })
      .implies("on")
      .shown_as("watchdog", [&all] {
        return std::array{"off", "exit", "script"}.at(static_cast<std::size_t>(all.on_dead_card()));
      });
  field(table, "--watchdogscript", "PATH", "The script, which gets the card and the reason",
        all.watchdog_script, as_typed);
  field(table, "--on-problem", "PROGRAM", "Run this when a problem has lasted, and when it clears",
        all.problem_program, as_typed);
}

void declare_earnings(SettingTable& table, Prices& prices) {
  table.section("Earnings");
  field(table, "--network-speed", "GRAPHS/S", "The whole network's, as explorers show it",
        prices.network_graphs_per_second, parse_speed)
      .reloaded()
      .basic();
  field(table, "--coin-price", "PRICE", "Show the income at this price of a coin", prices.of_coin,
        parse_price)
      .reloaded()
      .basic();
  field(table, "--electricity-cost,--electricity_cost", "PRICE",
        "Show the cost and the profit at this price of a kWh", prices.of_kwh, parse_price)
      .reloaded()
      .basic();
}

void declare_console(SettingTable& table, Settings& all) {
  table.section("Console and log");
  field(table, "--status-seconds,--longstats,--report_interval", "S",
        "How often to print the status; 0 for never (30)", all.status_period, parse_period);
  field(table, "--speed-seconds,--shortstats", "S",
        "How often to log a line with the speeds alone (never)", all.speed_period, parse_period);
  field(table, "--digits", "N", "Decimals in a speed (2)", all.style.speed_decimals,
        whole_number(0, kMostDigits));
  table.toggle("--pec", "Show the energy of a graph (on)", all.style.shows_energy);
  field(table, "--log-file,--logfile,-l", "PATH",
        "Also log to this file, and four older ones of 10 MiB", all.given_log_file, as_typed)
      .replaces({"log"})
      .basic()
      .shown_as("log_file", [&all] { return json_of(all.log_file()); });
  field(table, "--log,--logs", "on|off",
        formatted("Log to --log-file, or else to {} (on with --log-file)", kUsualLogFile),
        all.logs_to_file, parse_switch)
      .implies("on")
      .shown_as("log_file", {});
  declare_log_level(table, all.log_level);
  table.toggle("--no-color,--nocolor", "No colour, even on a terminal", all.no_colour);
  table.opposite("--color", all.no_colour);
  table.toggle("--json", "Print shares and status as JSON, one value a line", all.json);
}

}  // namespace

void declare_log_level(SettingTable& table, log::Level& level) {
  table
      .value("--log-level", "LEVEL", "debug, info, warning or error (info)",
             [&level](const auto& text) {
               const auto named = log::level_named(lower_case(trimmed(text)));
               if (!named)
                 throw Error{Fault::usage, "--log-level: choose debug, info, warning or error."};
               level = *named;
             })
      .reloaded()
      .shown_as("log_level", [&level] { return name_of(level); });
  table
      .value("--verbose", "", "The same as --log-level debug",
             [&level](const auto& text) {
               if (parse_switch("--verbose", text)) level = log::Level::debug;
             })
      .in_form(Form::toggle)
      .implies("on")
      .reloaded()
      .shown_as("log_level");
}

void Settings::declare(SettingTable& table) {
  field(table, "--config", "FILE",
        "Take the settings that are not given from this JSON or .cfg file", config_path, as_typed)
      .shown_as("")
      .basic();
  table.toggle("--dry-run", "Check the settings, print them, and exit", dry_run)
      .shown_as("")
      .basic();
  declare_pools(table, *this);
  declare_work(table, *this);
  declare_devices(table, *this);
  declare_cards(table, *this);
  declare_watching(table, *this);
  declare_earnings(table, prices);
  declare_console(table, *this);
  foreign.declare(table);
}

std::string Settings::log_file() const {
  if (!logs_to_file.value_or(!given_log_file.empty())) return {};
  return given_log_file.empty() ? kUsualLogFile : given_log_file;
}

OnDeadCard Settings::on_dead_card() const {
  const OnDeadCard action = watchdog.value_or(OnDeadCard::run_script);
  return action == OnDeadCard::run_script && watchdog_script.empty() ? OnDeadCard::carry_on
                                                                     : action;
}

std::optional<Address> Settings::api_address() const {
  return api.port == 0 ? std::nullopt : std::optional{api};
}

}  // namespace corella
