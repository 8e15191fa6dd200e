#include "master/status.hpp"

#include <algorithm>
#include <array>

#include "support/format.hpp"

namespace corella {

std::string_view name_of(WorkerState state) {
  static constexpr std::array kNames{"waiting", "starting",   "idle",      "mining",
                                     "too_hot", "restarting", "set_aside", "paused"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view name_of(PoolState state) {
  static constexpr std::array kNames{"standby", "connecting", "down",
                                     "resting", "not_paying", "in_use"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::string_view name_of(RigState state) {
  static constexpr std::array kNames{"starting", "mining",  "paused",
                                     "no_pool",  "resting", "stalled"};
  return kNames.at(static_cast<std::size_t>(state));
}

std::optional<double> WorkerStatus::joules_per_graph() const {
  if (!sensors.watts || state != WorkerState::mining || graphs_per_second <= 0) return std::nullopt;
  return *sensors.watts / graphs_per_second;
}

std::string worker_label(std::size_t worker, const std::string& device) {
  return formatted("Worker {} ({})", worker, device);
}

RigState MiningStatus::state() const {
  if (is_paused) return RigState::paused;
  const bool has_pool = pool_that_is(PoolState::in_use) != nullptr;
  if (!has_pool && pool_that_is(PoolState::resting) != nullptr) return RigState::resting;
  if (!has_pool && !last_pool_error.empty()) return RigState::no_pool;
  const auto mining = std::ranges::count(workers, WorkerState::mining, &WorkerStatus::state);
  const bool all_are_sound = std::ranges::all_of(
      workers, [](const WorkerStatus& worker) { return worker.state <= WorkerState::mining; });
  const bool one_has_yet_to_mine = std::ranges::any_of(workers, [](const WorkerStatus& worker) {
    return worker.state != WorkerState::mining && worker.graphs == 0;
  });
  if (all_are_sound && (!has_pool || mining == 0 || one_has_yet_to_mine)) return RigState::starting;
  return mining > 0 ? RigState::mining : RigState::stalled;
}

const PoolStatus* MiningStatus::pool_that_is(PoolState state) const {
  const auto pool = std::ranges::find(pools, state, &PoolStatus::state);
  return pool == pools.end() ? nullptr : &*pool;
}

std::string MiningStatus::pool_name() const {
  const PoolStatus* const pool = pool_that_is(PoolState::in_use);
  return pool != nullptr ? pool->name : "";
}

double MiningStatus::graphs_per_second() const {
  double sum = 0;
  for (const auto& worker : workers) sum += worker.graphs_per_second;
  return sum;
}

std::optional<double> MiningStatus::watts() const {
  std::optional<double> sum;
  for (const auto& worker : workers) {
    if (const auto watts = worker.sensors.watts) sum = sum.value_or(0) + *watts;
  }
  return sum;
}

std::optional<double> MiningStatus::seconds_for(double cycles) const {
  if (cycles <= 0 || graphs_per_second() <= 0) return std::nullopt;
  return cycles * puzzle.proof_size / graphs_per_second();
}

bool MiningStatus::has_rare_shares() const {
  const bool is_up_to_speed = std::ranges::all_of(workers, [](const WorkerStatus& worker) {
    return worker.state == WorkerState::mining || worker.state == WorkerState::set_aside;
  });
  return is_up_to_speed && seconds_a_share() > 3600;
}

std::optional<std::string> MiningStatus::rarity_of_shares() const {
  if (!has_rare_shares()) return std::nullopt;
  return formatted(
      "A share is expected only every {:.1f} hours. {}.", seconds_a_share().value_or(0) / 3600,
      cycles_a_share <= 1 ? "These devices are too slow for this graph size"
                          : formatted("The pool's difficulty of {} is too high for this rig. Ask "
                                      "for a lower one, or use another port",
                                      share_difficulty));
}

std::vector<Problem> MiningStatus::problems_by_subject() const {
  if (is_paused) return {{"pause", "Mining is paused."}};
  std::vector<Problem> found = other_problems;
  if (workers.empty()) found.push_back({"devices", "The devices are being listed."});
  const PoolStatus* const pool = pool_that_is(PoolState::in_use);
  const PoolStatus* const awaited = pool != nullptr ? pool : pool_that_is(PoolState::resting);
  if (awaited == nullptr) {
    found.push_back({"pool", "No pool is sending jobs."});
  } else if (!awaited->complaint.empty()) {
    found.push_back({"pool", formatted("Pool {}: {}.", awaited->name, awaited->complaint)});
  }
  if (const auto rarity = rarity_of_shares(); rarity && pool != nullptr)
    found.push_back({"shares", *rarity});
  for (std::size_t index = 0; index < workers.size(); ++index) {
    const auto& worker = workers[index];
    const auto add = [&, label = worker_label(index, worker.device)](const std::string& words) {
      found.push_back({label, label + words});
    };
    const bool awaits_pool =
        (worker.state == WorkerState::idle || worker.state == WorkerState::waiting) &&
        pool == nullptr;
    if (worker.state != WorkerState::mining && !awaits_pool) {
      add(formatted(" is not mining: {}.", in_words(name_of(worker.state))) +
          (worker.state == WorkerState::set_aside ? " Its last error: " + worker.last_error : ""));
    }
    if (worker.lacks_cycles)
      add(": its cycles account for less than half of the work done lately.");
    if (worker.abandons_most)
      add(" abandons most of its graphs, since jobs end sooner. Try another pool.");
    if (worker.drought) add(" has gone improbably long without a cycle.");
  }
  return found;
}

std::vector<std::string> MiningStatus::problems() const {
  std::vector<std::string> texts;
  std::ranges::transform(problems_by_subject(), std::back_inserter(texts), &Problem::text);
  return texts;
}

}  // namespace corella
