#include "config/sources.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "config/config_file.hpp"
#include "config/login.hpp"
#include "platform/child_process.hpp"
#include "platform/folders.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/json.hpp"

namespace corella {
namespace {

constexpr unsigned kMostNumberedVariables = 16;
constexpr std::size_t kShortestTokenOnANetwork = 12;

SettingTable table_of(Settings& settings) {
  SettingTable table;
  settings.declare(table);
  return table;
}

// An empty variable counts as unset, as a compose file leaves it, unless a later number is set.
std::vector<Assignment> variables_of(const Setting& row) {
  std::vector<Assignment> found;
  std::size_t kept = 0;
  for (unsigned number = 1;
       number <= (row.form == Setting::Form::repeated ? kMostNumberedVariables : 1); ++number) {
    const auto name = row.variable() + (number > 1 ? formatted("_{}", number) : "");
    const char* const value = std::getenv(name.c_str());
    std::string text{trimmed(value != nullptr ? value : "")};
    // Kubernetes sets such a variable for a service that is named after Corella.
    if (name.ends_with("_PORT") && text.starts_with("tcp://")) text.clear();
    found.push_back(
        {row.name(), row.name() == "pool" ? split(text, ", ") : std::vector{text}, name});
    if (!text.empty()) kept = number;
    if (row.is_secret) platform::unset_variable(name);
  }
  found.resize(kept);
  for (const Assignment& each : found) {
    if (row.name() == "user" && each.values[0].empty())
      throw Error{Fault::usage,
                  "{} is empty, so that pool would pay nobody. Set a login for each pool.",
                  each.place};
  }
  return found;
}

// Those that no higher layer takes the place of.
std::vector<Assignment> left_by(const std::vector<Assignment>& higher,
                                std::vector<Assignment> lower, const SettingTable& table) {
  std::erase_if(lower, [&](const Assignment& low) {
    return std::ranges::any_of(higher, [&](const Assignment& high) {
      return high.name == low.name ||
             std::ranges::count(table.find(high.name)->replaced, low.name) > 0;
    });
  });
  return lower;
}

std::size_t pools_before_password(const std::vector<Assignment>& given) {
  std::size_t pools = 0;
  for (const Assignment& each : given) {
    if (each.name == "pass") return pools;
    if (each.name == "user" && pools == 0) break;  // then a password may precede its pool too
    if (each.name == "pool" || each.name == "server") pools += each.values.size();
  }
  return 0;
}

// A flag or a variable may replace the pool or the login that a password was written beside.
void guard_passwords(const std::vector<Assignment>& lower, const std::vector<Assignment>& higher,
                     const Settings& all) {
  const auto has_password = [](const auto& layer) {
    return std::ranges::count(layer, "pass", &Assignment::name) > 0;
  };
  if (!has_password(lower) || has_password(higher) ||
      std::ranges::none_of(all.mining.pools, is_secret, &PoolSettings::password))
    return;
  Settings alone;
  const SettingTable table = table_of(alone);
  const auto is_about_pools = [&](const Assignment& each) {
    return table.find(each.name)->member == "pools";
  };
  if (std::ranges::none_of(higher, is_about_pools)) return;
  std::vector<Assignment> meant;
  std::ranges::copy_if(lower, std::back_inserter(meant), is_about_pools);
  table.apply(meant);
  alone.pool_flags.pools_before_password = pools_before_password(meant);
  refuse_diverted_password(alone.pool_flags, all.mining.pools);
}

void require_program(std::string_view flag, const std::string& path) {
  if (!path.empty() && !platform::can_be_run(path))
    throw Error{Fault::usage, "{}: {} cannot be run. Give a program's path.", flag, path};
}

std::string hint_at_setup() {
  const auto saved = usual_config_file();
  if (std::error_code ignored; !std::filesystem::exists(saved, ignored)) return {};
  return formatted(R"( To use your answers to setup, give --config "{}".)",
                   legible(saved.string()));
}

void work_out_mining(Settings& all) {
  MiningSettings& mining = all.mining;
  mining.puzzle = all.benchmark.value_or(all.algorithm.chosen()).puzzle;
  mining.puzzle.proof_size = all.algorithm.proof_size;
  mining.cpu_fallback = all.demo;
  if (!all.benchmark && (!all.algorithm.named || (all.demo && all.algorithm.chosen().named_coin)))
    mining.sizing = all.demo ? Sizing::by_devices : Sizing::by_chain;
  if (mining.sizing == Sizing::by_devices && !all.algorithm.named)
    mining.puzzle.edge_bits = kDemoEdgeBitsOnGpus;
  mining.cards = parse_cards(all.card_flags, all.device);
  if (all.list_devices || all.list_algorithms) return;
  if (!all.benchmark) mining.pools = parse_pools(all.pool_flags);
  if (all.uses_test_pool() == !mining.pools.empty())
    throw Error{Fault::usage,
                "give either --pool HOST:PORT, or --demo for the built-in test pool.{}",
                mining.pools.empty() && all.config_path.empty() ? hint_at_setup() : ""};
}

void check(const Settings& all) {
  const MiningSettings& mining = all.mining;
  if (!mining.devices.empty() && mining.devices[0] != DeviceChoice{} && mining.uses_cuda &&
      mining.uses_opencl)
    std::ignore = one_for_each(mining.cards, mining.devices.size());
  if (all.on_dead_card() == OnDeadCard::run_script)
    require_program("--watchdogscript", all.watchdog_script);
  require_program("--on-problem", all.problem_program);
  require_program("--worker-program", mining.worker_program);
  if (all.api_address() && !is_loopback(all.api.host) && !all.api_token.empty() &&
      all.api_token.size() < kShortestTokenOnANetwork) {
    throw Error{Fault::usage,
                "--api-token: so short a token is soon guessed on a network. Give one of {} "
                "characters or more.",
                kShortestTokenOnANetwork};
  }

  if (std::ranges::any_of(mining.cards, [](const CardSettings& card) {
        return card.temperature_limits && card.temperature_limits->start == 0;
      }))
    log::warning(
        "With --tstart 0, a card that has paused stays so. Leave it out to have it resume.");
  if (all.watchdog == OnDeadCard::run_script && all.watchdog_script.empty())
    log::warning("--watchdog script does nothing until --watchdogscript names the script.");
  if (!all.api_address() && !(is_loopback(all.api.host) && all.api_token.empty()))
    log::warning("--api-host and --api-token do nothing until --api-port turns the API on.");
}

}  // namespace

std::vector<Assignment> take_environment() {
  Settings unused;
  std::vector<Assignment> all;
  for (const SettingTable table = table_of(unused); const Setting& row : table.rows()) {
    if (!row.group.empty()) std::ranges::move(variables_of(row), std::back_inserter(all));
  }
  return all;
}

Settings SettingSources::read() const {
  Settings settings;
  const SettingTable table = table_of(settings);
  const auto from_flags = table.resolved(flags);
  const auto in_environment = table.resolved(environment);
  const auto from_environment = left_by(from_flags, in_environment, table);
  auto given = from_environment;
  std::ranges::copy(from_flags, std::back_inserter(given));
  std::vector<Assignment> in_file;
  if (const auto path = std::ranges::find(given, "config", &Assignment::name); path != given.end())
    in_file = table.resolved(read_config_file(platform::path_of(path->values[0])));
  const auto from_file = left_by(given, in_file, table);
  for (const auto& layer : {from_file, from_environment, from_flags}) {
    table.apply(layer);
    settings.pool_flags.pools_before_password += pools_before_password(layer);
  }
  try {
    settings.foreign.refuse_if_harmful();
    work_out_mining(settings);
    guard_passwords(in_file, given, settings);
    guard_passwords(in_environment, from_flags, settings);
    check(settings);
    if (further_check) further_check(settings.mining);
  } catch (const Error& error) {
    std::vector<std::string> places;
    std::ranges::transform(from_environment, std::back_inserter(places), &Assignment::place);
    if (!settings.config_path.empty()) places.push_back(settings.config_path);
    if (places.empty()) throw;
    throw Error{error.fault(), "{} (That includes the settings in {}.)", error.what(),
                join(places, ", ")};
  }
  return settings;
}

std::string settings_text(Settings settings, int indent) {
  Json all = table_of(settings).shown();
  all["vendor"] = text_or_null(settings.mining.vendor);
  return json_text(all, indent);
}

std::vector<std::string> changes_that_need_a_restart(Settings running, Settings fresh) {
  const SettingTable table = table_of(running);
  const Json before = table.shown();
  const Json after = table_of(fresh).shown();
  std::vector<std::string> flags;
  for (const Setting& row : table.rows()) {
    const bool is_its_own = row.show && !row.member.empty() && row.member != "edge_bits";
    const bool differs = row.is_secret ? running.api_token != fresh.api_token
                                       : is_its_own && before[row.member] != after[row.member];
    if (differs && !row.is_reloaded) flags.push_back(row.flags[0]);
  }
  return flags;
}

}  // namespace corella
