#pragma once

#include "config/algorithm.hpp"
#include "config/foreign_flags.hpp"
#include "config/mining.hpp"
#include "config/prices.hpp"
#include "support/log.hpp"

namespace corella {

// What to do once restarts have not cured a card.
enum class OnDeadCard : std::uint8_t { carry_on, exit, run_script };

struct StatusStyle {
  unsigned speed_decimals = 2;
  bool shows_energy = true;
};

// All settings of `mine`.
struct Settings {
  // Every row, bound to this object.
  void declare(SettingTable& table);

  // Nothing unless the API is wanted.
  [[nodiscard]] std::optional<Address> api_address() const;
  // Empty for none.
  [[nodiscard]] std::string log_file() const;
  [[nodiscard]] OnDeadCard on_dead_card() const;
  [[nodiscard]] bool uses_test_pool() const { return demo || benchmark.has_value(); }
  [[nodiscard]] Coin test_coin() const { return benchmark.value_or(algorithm.chosen()).coin(); }

  // As they are given. read_settings() works `mining` out from the first five.
  PoolFlags pool_flags;
  CardFlags card_flags;
  DeviceSettings device;
  AlgorithmChoice algorithm;
  std::optional<Algorithm> benchmark;
  MiningSettings mining;
  std::optional<Duration> duration;

  std::string watchdog_script;
  std::string problem_program;
  Address api{"127.0.0.1"};
  std::string api_token;
  std::string rig_name;
  Prices prices;

  std::optional<Duration> status_period = std::chrono::seconds{30};
  std::optional<Duration> speed_period;
  StatusStyle style;
  std::optional<OnDeadCard> watchdog;
  log::Level log_level = log::Level::info;
  std::optional<bool> logs_to_file;
  std::string given_log_file;

  std::string config_path;
  bool no_colour = false;
  bool json = false;
  bool demo = false;
  bool dry_run = false;
  bool list_devices = false;
  bool list_algorithms = false;
  ForeignFlags foreign;
};

void declare_log_level(SettingTable& table, log::Level& level);

}  // namespace corella
