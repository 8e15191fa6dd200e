#include "cli/mining_report.hpp"

#include "api/status_json.hpp"
#include "cli/output.hpp"
#include "cli/status_table.hpp"
#include "config/values.hpp"
#include "pow/chain.hpp"
#include "support/json.hpp"
#include "support/log.hpp"

namespace corella::cli {
namespace {

// A single value where it holds for all cards, and otherwise a list.
template <class Getter>
Json for_cards(const std::vector<CardSettings>& cards, Getter get) {
  std::vector<Json> values;
  std::ranges::transform(cards, std::back_inserter(values), get);
  return std::ranges::count(values, values.at(0)) == std::ssize(values) ? values[0] : Json(values);
}

Json seconds_or_null(std::optional<Duration> time) {
  return time ? Json(in_seconds(*time)) : Json();
}

}  // namespace

void print_algorithms(bool json) {
  for (const Chain& chain : known_chains()) {
    const auto algorithm = name_of(chain.puzzle);
    print_line(json ? json_text({{"algo", algorithm}, {"coin", chain.name}})
                    : formatted("--algo {:<4}  {}", algorithm, chain.name));
  }
}

void print_settings(const MiningSettings& settings, const MineOptions& options) {
  Json pools = Json::array();
  for (const auto& pool : settings.pools) {
    pools.push_back(
        {{"pool", to_string(pool)},
         {"user", pool.user},
         {"has_pass", !pool.password.empty()},
         {"tls_verify", pool.checks_certificate},
         {"max_latency_seconds", seconds_or_null(settings.max_latency)},
         {"socks5", pool.proxy ? Json(to_string(*pool.proxy)) : Json()},
         {"tls_fingerprint", pool.fingerprint ? Json(to_hex(*pool.fingerprint)) : Json()}});
  }
  std::vector<std::string> devices;
  std::ranges::transform(settings.devices, std::back_inserter(devices),
                         [](const auto& device) { return to_string(device); });
  const auto cap = [](std::uint64_t bytes) { return bytes == kUncapped ? Json() : Json(bytes); };
  const auto plan = options.trimmer_options();
  const auto celsius = [&](unsigned TemperatureLimits::* limit) {
    return for_cards(settings.cards, [&](const CardSettings& card) {
      return card.temperature_limits ? Json(*card.temperature_limits.*limit) : Json();
    });
  };
  constexpr std::array kWatchdogs{"off", "exit", "script"};
  const auto api = options.api_address();
  const Json all{
      {"pools", pools},
      {"devices", devices.empty() ? "all" : join(devices, ",")},
      {"vendor", text_or_null(settings.vendor)},
      {"cuda", settings.uses_cuda},
      {"opencl", settings.uses_opencl},
      {"edge_bits",
       settings.sizing == Sizing::by_devices ? Json() : Json(settings.puzzle.edge_bits)},
      {"proof_size", settings.puzzle.proof_size},
      {"timeout", in_seconds(settings.timeout)},
      {"memory_bytes", for_cards(settings.cards,
                                 [](const CardSettings& card) {
                                   return card.memory.empty()
                                              ? Json()
                                              : Json(parse_size("--memory", card.memory));
                                 })},
      {"keepfree_bytes", or_null(plan.kept_free)},
      {"intensity",
       for_cards(settings.cards, [](const CardSettings& card) { return Json(card.intensity); })},
      {"shared_memory_bytes", cap(plan.shared_memory_cap)},
      {"imitate", text_or_null(plan.imitated)},
      {"tstop", celsius(&TemperatureLimits::stop)},
      {"tstart", celsius(&TemperatureLimits::start)},
      {"tmode", name_of(options.sensors().thermometer)},
      {"nvml", options.sensors().uses_nvml},
      {"watchdog", kWatchdogs.at(static_cast<std::size_t>(options.on_dead_card()))},
      {"watchdogscript", text_or_null(options.watchdog_script)},
      {"api", api ? Json(to_string(*api)) : Json()},
      {"has_api_token", !options.api_token.empty()},
      {"rig_name", text_or_null(options.rig_name)},
      {"status_seconds", seconds_or_null(options.status_period)},
      {"speed_seconds", seconds_or_null(options.speed_period)},
      {"log_file", text_or_null(options.log_file())}};
  print_line(json_text(all, options.json ? -1 : 2));
}

void log_summary(const MiningSettings& settings, const MineOptions& options) {
  log::info("Corella {}", CORELLA_VERSION);
  for (const auto& pool : settings.pools) {
    const char* const role = &pool == settings.pools.data() ? "Pool" : "Backup";
    log::info("  {}: {}{}{}", options.uses_test_pool() ? "Test pool" : role, to_string(pool),
              pool.user.empty() ? "" : " as ", pool.user);
  }
  if (const auto& proxy = settings.pools.at(0).proxy) log::info("  Proxy: {}", to_string(*proxy));
  for (std::size_t card = 0; card < settings.cards.size(); ++card) {
    const auto& limits = settings.cards[card].temperature_limits;
    if (!limits) continue;
    log::info("  {} pauses at {} C, and resumes at {} C",
              settings.cards.size() > 1 ? formatted("Worker {}", card) : "A card", limits->stop,
              limits->start);
  }
  if (const auto api = options.api_address()) log::info("  Dashboard: http://{}/", to_string(*api));
  if (!options.log_file().empty()) log::info("  Log file: {}", options.log_file());
  options.foreign.note_passed_over();
}

void print_status(const MiningStatus& status, bool final, const MineOptions& options) {
  for (const auto& line : status_table(status, options.style, false)) log::record(line);
  if (options.json) return log::result(api::status_json(status, final ? "summary" : "status"));
  log::result(join(status_table(status, options.style, log::results_have_colour()), "\n"));
}

void print_share_json(const Finding& finding) {
  log::result(json_text({{"event", "share"},
                         {"outcome", name_of(finding.outcome.value_or(Outcome::unanswered))},
                         {"reason", finding.reason},
                         {"worker", finding.worker},
                         {"height", finding.share.height},
                         {"nonce", finding.share.nonce},
                         {"difficulty", finding.difficulty},
                         {"hash", to_hex(finding.share.hash)},
                         {"block", finding.block},
                         {"proof", finding.share.proof}}));
}

}  // namespace corella::cli
