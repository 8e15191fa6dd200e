#include "master/earnings.hpp"

#include <algorithm>

namespace corella {
namespace {

constexpr double kDay = 86'400;
constexpr std::uint64_t kLeastRealHeight = 100'000;

// A chain so young, or graphs so small, are a test's.
bool mines_for_nothing(const MiningStatus& status) {
  return status.is_demo || (status.height > 0 &&
                            (status.height < kLeastRealHeight || !status.puzzle.has_mined_size()));
}

// Of the recent shares. The first few say little, so some are presumed good.
double paid_part(const PoolStatus& pool) {
  constexpr double kFewestShares = 5;
  const auto shares = static_cast<double>(pool.recent_shares.size());
  const auto paid = static_cast<double>(std::ranges::count(pool.recent_shares, Outcome::accepted));
  return 1 - ((shares - paid) / std::max(shares, kFewestShares));
}

// On a chain that takes turns between algorithms, the difficulty holds only during a turn.
bool difficulty_tells_speed(const Chain& chain) {
  return chain.puzzle_block_time == chain.block_time;
}

// Nothing where the jobs and the owner have both told too little.
std::optional<double> graphs_a_block(const MiningStatus& status, const Prices& prices) {
  const Chain& chain = chain_of(status.network.coin);
  if (status.network.cycles_a_block > 0 && difficulty_tells_speed(chain))
    return status.network.cycles_a_block * status.puzzle.proof_size;
  if (!prices.network_graphs_per_second) return std::nullopt;
  return std::max(*prices.network_graphs_per_second, status.graphs_per_second()) *
         in_seconds(chain.puzzle_block_time);
}

Earnings coins_of(const MiningStatus& status, double speed, const Prices& prices) {
  const PoolStatus* const pool = status.pool_that_is(PoolState::in_use);
  const Chain& chain = chain_of(status.network.coin);
  if (mines_for_nothing(status)) return {.waits_for = "a real pool, since a test pays nothing"};
  if (pool == nullptr) return {.waits_for = "a job"};
  if (chain.reward_at == nullptr || status.height == 0)
    return {.waits_for = "a job that tells its coin and its height"};
  if (chain.has_no_use_for(status.puzzle)) return {.coins = 0};
  const auto graphs = graphs_a_block(status, prices);
  if (!graphs) {
    return {.waits_for = difficulty_tells_speed(chain) ? "the next block, or --network-speed"
                                                       : "--network-speed"};
  }
  return {.coins = chain.reward_at(status.height) * kDay * speed / *graphs * paid_part(*pool)};
}

Earnings earnings_at(const MiningStatus& status, double speed, std::optional<double> watts) {
  const bool is_main_coin = !status.pools.empty() && status.pools[0].coin == status.network.coin;
  const Prices prices = is_main_coin ? status.prices : Prices{.of_kwh = status.prices.of_kwh};
  Earnings day = coins_of(status, speed, prices);
  if (day.coins && prices.of_coin) day.income = *day.coins * *prices.of_coin;
  if (watts && prices.of_kwh) day.cost = *watts * 24 / 1000 * *prices.of_kwh;
  if (day.income && day.cost) day.profit = *day.income - *day.cost;

  if (day.coins && !day.income) day.waits_for = "--coin-price";
  if (day.income && !day.cost)
    day.waits_for = prices.of_kwh ? "a card that reports its power" : "--electricity-cost";
  if (!is_main_coin && day.waits_for.find("--") != std::string::npos)
    day.waits_for = "the main pool, whose coin --network-speed and --coin-price are for";
  return day;
}

}  // namespace

Earnings earnings_of(const MiningStatus& status) {
  Earnings day = earnings_at(status, status.graphs_per_second(), status.watts());
  const bool is_cost_whole = std::ranges::all_of(status.workers, [](const WorkerStatus& worker) {
    return worker.sensors.watts || worker.graphs_per_second == 0;
  });
  if (day.profit && !is_cost_whole) {
    day.profit.reset();
    day.waits_for = "every card to report its power";
  }
  return day;
}

Earnings earnings_of(const MiningStatus& status, const WorkerStatus& worker) {
  return earnings_at(status, worker.graphs_per_second, worker.sensors.watts);
}

}  // namespace corella
