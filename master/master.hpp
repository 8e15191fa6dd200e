#pragma once

#include <functional>
#include <optional>

#include "master/pools/pools.hpp"
#include "master/rig/rig.hpp"
#include "master/rig/worker_host.hpp"
#include "master/shares/accounts.hpp"

namespace corella {

// Takes jobs from the pools to the workers, and solutions back. It runs on its loop, out of which
// comes an Error if there is nothing left to mine with.
class Master {
 public:
  struct Callbacks {
    // Hears of each solution once, with its outcome.
    std::function<void(const Finding&)> settled;
    // Restarts have not cured this worker.
    std::function<void(const WorkerStatus&)> card_died;
  };

  Master(EventLoop& loop, MiningSettings settings, Callbacks callbacks);

  // A pause ends the workers, and keeps the pools.
  void set_paused(bool paused);
  // Takes the pools and the puzzle from these. The workers stay, unless the puzzle changes.
  void reconfigure(const MiningSettings& fresh);
  // For the log, and the events of the status.
  void announce(log::Level level, const std::string& event);

  // Ends the workers, waits briefly for the pool's last replies, and stops the loop.
  void stop();
  // Settles whatever is still pending, at once.
  void abort();

  [[nodiscard]] MiningStatus status() const;

 private:
  // What can only be made once the devices are known.
  struct Shift {
    JobBook book;
    Rig rig;
    Accounts accounts;
  };

  void tick();
  void note_pool_in_use(const std::string& pool, bool is_backup);
  void list_devices();
  void begin(const protocol::Devices& listed);
  int start_worker(std::size_t worker, const std::string& device);
  [[nodiscard]] protocol::Welcome welcome() const;
  void mind_rarity_of_shares();
  void take_job(const stratum::Job& job, bool resumed);
  void mine(const Puzzle& puzzle);
  void void_jobs();
  void assign(std::size_t worker, bool new_tip);
  void take_solution(std::size_t worker, const protocol::Solution& solution);
  void deliver(Finding finding);
  void release_held_shares();
  void settle(Finding finding);
  void note_pool_error(std::string what);

  EventLoop& loop_;
  MiningSettings settings_;
  Callbacks callbacks_;
  Time started_ = Clock::now();
  std::optional<Time> stopping_since_;
  bool is_paused_ = false;
  Puzzle puzzle_;               // of the workers
  bool awaits_puzzle_ = false;  // the first job tells it
  bool has_rare_shares_ = false;
  std::string last_pool_in_use_;
  std::uint64_t pool_switches_ = 0;
  Journal journal_;
  std::uint64_t height_ = 0;  // these two of the latest job
  std::uint64_t share_difficulty_ = 0;
  std::uint64_t rare_difficulty_ = 0;  // the last that the log warned of
  std::vector<Finding> held_shares_;   // during a break in the pool's connection
  std::string last_pool_error_;
  Time pool_erred_;

  WorkerHost host_;
  WorkerHost::Id lister_ = 0;
  std::vector<WorkerHost::Id> workers_;
  std::unique_ptr<Shift> shift_;
  Pools pools_;
};

}  // namespace corella
