#pragma once

#include <optional>
#include <string>

#include "cli/foreign_flags.hpp"
#include "cli/options.hpp"
#include "cli/status_table.hpp"
#include "config/algorithm.hpp"
#include "config/mining.hpp"

namespace corella::cli {

// What to do once restarts have not cured a card.
enum class OnDeadCard : std::uint8_t { carry_on, exit, run_script };

// The flags of `mine`.
class MineOptions {
 public:
  void declare(Flags& flags);
  // Checks the flags against each other. Throws a usage Error.
  [[nodiscard]] MiningSettings settings() const;
  // Nothing unless the API is wanted.
  [[nodiscard]] std::optional<Address> api_address() const;
  // Those of the first card.
  [[nodiscard]] TrimmerOptions trimmer_options() const;
  [[nodiscard]] const sensors::Choice& sensors() const { return sensors_.choice; }
  // Empty for none.
  [[nodiscard]] std::string log_file() const;
  [[nodiscard]] OnDeadCard on_dead_card() const;
  [[nodiscard]] bool uses_test_pool() const { return demo_ || benchmark_.has_value(); }

  [[nodiscard]] Coin coin() const { return Algorithm{puzzle(), algorithm_.named_coin}.coin(); }

  ForeignFlags foreign;
  std::string config_path;
  std::optional<Duration> duration;
  std::string watchdog_script;
  std::string rig_name;
  std::string api_token;
  std::optional<Duration> status_period = std::chrono::seconds{30};
  std::optional<Duration> speed_period;
  StatusStyle style;
  bool json = false;
  bool no_colour = false;
  bool dry_run = false;
  bool list_devices = false;
  bool list_algorithms = false;

 private:
  void declare_pools(Flags& flags);
  void declare_work(Flags& flags);
  void declare_devices(Flags& flags);
  void declare_watchdog(Flags& flags);
  void declare_api(Flags& flags);
  void declare_console(Flags& flags);
  [[nodiscard]] MiningSettings combined() const;
  [[nodiscard]] Puzzle puzzle() const;

  MiningSettings settings_;
  PoolFlags pools_;
  CardFlags cards_;
  PlanOptions plan_;
  SensorOptions sensors_;
  bool demo_ = false;
  std::optional<std::uint64_t> start_nonce_;
  PuzzleOptions algorithm_;
  std::optional<Puzzle> benchmark_;
  std::optional<OnDeadCard> on_dead_card_;
  Address api_;
  std::string api_host_;
  std::optional<bool> logs_to_file_;
  std::string log_file_;
  std::string worker_program_ = platform::own_program();
};

}  // namespace corella::cli
