#include "master/master.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "master/announcements.hpp"
#include "master/rig/card_order.hpp"
#include "platform/folders.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/random.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr Duration kTick = 20ms;
constexpr Duration kLongestGoodbye = 1s;
constexpr Duration kPoolErrorShownFor = 10min;

}  // namespace

Master::Master(EventLoop& loop, MiningSettings settings, Callbacks callbacks)
    : loop_{loop},
      settings_{std::move(settings)},
      callbacks_{std::move(callbacks)},
      puzzle_{settings_.puzzle},
      host_{loop,
            {settings_.worker_program.empty() ? platform::own_program() : settings_.worker_program,
             {"corella", "worker"}},
            settings_.timeout},
      pools_{loop,
             settings_,
             {.job = [this](const auto& job, bool resumed) { take_job(job, resumed); },
              .jobs_void = [this] { void_jobs(); },
              .took_over = [this](const auto& pool,
                                  bool is_backup) { note_pool_in_use(pool, is_backup); },
              .settled = [this](const Finding& finding) { settle(finding); },
              .failed = [this](const std::string& what) { note_pool_error(what); }}} {
  list_devices();
  loop.every(kTick, [this] { tick(); });
  loop.every(1s, [this] { mind_rarity_of_shares(); });
}

void Master::reconfigure(const MiningSettings& fresh) {
  for (const PoolSettings& pool : fresh.pools) {
    const auto before = std::ranges::find(settings_.pools, pool.address, &PoolSettings::address);
    if (before != settings_.pools.end() && before->user != pool.user &&
        std::ranges::count(settings_.pools, pool) == 0)
      announce(log::Level::warning,
               formatted("The login for {} is now \"{}\".", to_string(pool), pool.user));
  }
  settings_.pools = fresh.pools;
  settings_.max_latency = fresh.max_latency;
  settings_.sizing = fresh.sizing;
  settings_.puzzle = {fresh.puzzle.edge_bits, puzzle_.proof_size, fresh.puzzle.family};
  if (shift_ && settings_.sizing != Sizing::by_chain &&
      (awaits_puzzle_ || puzzle_.edge_bits != settings_.puzzle.edge_bits ||
       !settings_.may_mine(puzzle_.family)))
    mine(settings_.puzzle);
  pools_.reconfigure();
}

void Master::note_pool_in_use(const std::string& pool, bool is_backup) {
  if (!last_pool_in_use_.empty() && pool != last_pool_in_use_) ++pool_switches_;
  last_pool_in_use_ = pool;
  announce(log::Level::info, formatted("Mining on {}{}.", pool, is_backup ? ", a backup" : ""));
}

void Master::set_paused(bool paused) {
  if (stopping_since_ || std::exchange(is_paused_, paused) == paused) return;
  announce(log::Level::info, paused ? "Paused. The cards' memory is free." : "Resumed.");
  if (shift_ && !awaits_puzzle_)
    paused ? shift_->rig.stop_all() : shift_->rig.start_all(awake_time());
}

void Master::announce(log::Level level, const std::string& event) {
  log::write(level, event);
  journal_.note(level, event);
}

// A worker does it, so that no driver is ever loaded into this process.
void Master::list_devices() {
  const DeviceChoice cpu{DeviceChoice::Kind::cpu};
  const bool cpu_only =
      !settings_.devices.empty() &&
      std::ranges::all_of(settings_.devices, [&](const auto& choice) { return choice == cpu; });
  const auto message = [this](const protocol::Message& heard) {
    if (const auto* const line = std::get_if<protocol::Log>(&heard))
      relay("Listing devices", *line);
    const auto* const listed = std::get_if<protocol::Devices>(&heard);
    if (listed == nullptr) return;
    host_.kill(lister_, "");
    begin(*listed);
  };
  const auto ended = [this](const std::string& reason) {
    if (shift_ || stopping_since_) return;
    throw Error{Fault::no_device, "cannot list the devices: {}. Try `corella devices`.", reason};
  };
  lister_ = host_.start({"--list-devices", "--device", cpu_only ? "cpu" : "auto"}, welcome(),
                        {message, ended});
}

void Master::begin(const protocol::Devices& listed) {
  const auto devices = select_devices(settings_, listed);
  if (settings_.sizing == Sizing::by_devices) {
    const bool cpus = std::ranges::any_of(devices, [](const SelectedDevice& selected) {
      return selected.absence.empty() && selected.device.gpu < 0;
    });
    if (cpus) settings_.puzzle.edge_bits = kDemoEdgeBitsOnCpus;
  }
  puzzle_ = settings_.puzzle;
  awaits_puzzle_ = settings_.sizing == Sizing::by_chain;
  if (may_have_shifted(settings_, devices, platform::cache_folder())) {
    settings_.cards = {strictest_of(settings_.cards)};
    announce(log::Level::warning,
             "A card is missing or has moved, so each card gets the strictest value of each list. "
             "To have the lists apply again, name the cards by their PCI addresses in --devices.");
  }
  settings_.cards = one_for_each(settings_.cards, devices.size());
  announce_devices(devices, listed, settings_);
  const Rig::Actions actions{
      .start = [this](std::size_t worker,
                      const auto& device) { return start_worker(worker, device); },
      .send = [this](std::size_t worker,
                     const auto& message) { host_.send(workers_[worker], message); },
      .kill = [this](std::size_t worker,
                     const auto& reason) { host_.kill(workers_[worker], reason); },
      .give_job = [this](std::size_t worker) { assign(worker, true); },
      .give_nonces = [this](std::size_t worker) { assign(worker, false); },
      .note_graphs =
          [this](std::uint64_t finished, std::uint64_t abandoned) {
            pools_.policy().note_graphs(finished, abandoned, awake_time());
          },
      .note = [this](log::Level level, const auto& event) { journal_.note(level, event); },
      .died = callbacks_.card_died};
  workers_.resize(devices.size());
  shift_ = std::make_unique<Shift>(
      Shift{JobBook{puzzle_, settings_.start_nonce.value_or(random_number())},
            Rig{devices, settings_, actions, awake_time()}, Accounts{devices.size()}});
  if (is_paused_) shift_->rig.stop_all();
}

int Master::start_worker(std::size_t worker, const std::string& device) {
  const auto message = [this, worker](const protocol::Message& heard) {
    if (const auto* const line = std::get_if<protocol::Log>(&heard)) {
      const bool is_known = line->level == "error" && shift_->rig.retries_compiling(worker);
      return is_known ? void() : relay(formatted("Worker {}", worker), *line);
    }
    if (const auto* const solution = std::get_if<protocol::Solution>(&heard))
      return take_solution(worker, *solution);
    // A speed is of real time, since workers mine on while this process is stopped.
    shift_->rig.take(worker, heard, Clock::now());
  };
  const auto ended = [this, worker](const std::string& reason) {
    if (!stopping_since_) shift_->rig.ended(worker, reason, awake_time());
  };
  std::vector<std::string> arguments{"--device", device};
  const DeviceSettings& usage = settings_.cards[worker].device;
  // Another program may know them only as the flags that the manual gives it.
  if (!settings_.worker_program.empty())
    std::ranges::move(usage.flags(), std::back_inserter(arguments));
  auto greeting = welcome();
  greeting.settings = {usage.json()};
  // An address would not tell apart two OpenCL drivers of one card, between which the user chose.
  const bool names_driver = std::ranges::any_of(settings_.devices, [&](const DeviceChoice& choice) {
    return choice.kind == DeviceChoice::Kind::opencl && to_string(choice) == device;
  });
  if (!names_driver) greeting.pci_address = shift_->rig.pci_address_of(worker);
  workers_[worker] = host_.start(arguments, greeting, {message, ended});
  return host_.process_of(workers_[worker]);
}

protocol::Welcome Master::welcome() const {
  auto greeting = protocol::Welcome::to(puzzle_);
  greeting.send_log = true;
  return greeting;
}

void Master::tick() {
  const Time now = awake_time();
  host_.tick(now);
  if (stopping_since_) {
    if ((pools_.await_shares() || !host_.empty()) && now - *stopping_since_ < kLongestGoodbye)
      return;
    abort();
    loop_.stop();
  } else if (shift_) {
    shift_->rig.tick(now);
    pools_.tick(now);
  }
}

void Master::mind_rarity_of_shares() {
  const auto rarity = status().rarity_of_shares();
  has_rare_shares_ = rarity.has_value();
  if (rarity && std::exchange(rare_difficulty_, share_difficulty_) != share_difficulty_)
    log::warning("{}", *rarity);
}

void Master::stop() {
  if (stopping_since_) return;
  stopping_since_ = awake_time();
  host_.kill(lister_, "");
  for (const WorkerHost::Id worker : workers_) host_.kill(worker, "");
}

void Master::abort() {
  pools_.close();
  if (shift_) void_jobs();
}

void Master::take_job(const stratum::Job& job, bool resumed) {
  height_ = job.height;
  share_difficulty_ = job.difficulty < 0x1p64
                          ? static_cast<std::uint64_t>(std::ceil(std::max(1.0, job.difficulty)))
                          : UINT64_MAX;
  const Chain& chain = chain_of(job.coin);
  if (const Puzzle puzzle = settings_.puzzle_on(chain); awaits_puzzle_ || puzzle != puzzle_) {
    log::info("The pool's chain is {}, so the workers mine {}.", chain.name, name_of(puzzle));
    mine(puzzle);
  }
  if (resumed) shift_->book.retire_all_but(job);
  shift_->book.read_as_scaled(pools_.policy().scales_difficulty());
  const auto news = shift_->book.add(job);
  release_held_shares();
  // After a break the workers hear of the job again, or they would come to think it dead.
  if (news == JobBook::News::repeat && !resumed) return;
  log::write(news == JobBook::News::new_tip ? log::Level::info : log::Level::debug,
             formatted("Job at height {}, share difficulty {}.", job.height, share_difficulty_));
  const bool voids_graphs =
      news == JobBook::News::new_tip ||
      (news == JobBook::News::replacement && pools_.policy().refuses_replaced_jobs());
  for (const std::size_t worker : shift_->rig.ready_workers()) assign(worker, voids_graphs);
}

void Master::mine(const Puzzle& puzzle) {
  puzzle_ = puzzle;
  awaits_puzzle_ = false;
  shift_->book.change_puzzle(puzzle);
  shift_->rig.stop_all();
  shift_->rig.forgive_all();
  if (!is_paused_) shift_->rig.start_all(awake_time());
}

void Master::void_jobs() {
  shift_->book.retire_all();
  release_held_shares();
  for (const std::size_t worker : shift_->rig.ready_workers())
    host_.send(workers_[worker], protocol::Pause{});
}

void Master::assign(std::size_t worker, bool new_tip) {
  if (const auto job = shift_->book.assign(new_tip)) host_.send(workers_[worker], *job);
}

void Master::take_solution(std::size_t worker, const protocol::Solution& solution) {
  Finding finding = shift_->accounts.open(worker, solution, shift_->book);
  if (finding.outcome == Outcome::invalid) {
    shift_->rig.distrust(worker, formatted("it returned a bad proof ({})", finding.reason));
  } else {
    shift_->rig.trust(worker);
  }
  if (finding.block && !finding.outcome) announce_block(finding, "found");
  deliver(std::move(finding));
}

void Master::deliver(Finding finding) {
  PoolPolicy& policy = pools_.policy();
  const bool is_worth_it = finding.gamble == Gamble::replaced_job ||
                           (finding.gamble == Gamble::scaled_difficulty && has_rare_shares_);
  if (is_worth_it && !policy.is_in_break() && policy.dares(finding.gamble)) {
    finding.outcome.reset();
    finding.reason.clear();
  }
  if (finding.outcome == Outcome::stale && finding.gamble == Gamble::none)
    policy.went_stale(finding, awake_time());
  if (finding.outcome) return settle(std::move(finding));
  if (policy.is_in_break()) return held_shares_.push_back(std::move(finding));
  pools_.submit(std::move(finding));
}

void Master::release_held_shares() {
  for (Finding& finding : std::exchange(held_shares_, {}))
    deliver(shift_->book.assess_again(std::move(finding)));
}

void Master::settle(Finding finding) {
  if (finding.gamble == Gamble::scaled_difficulty && finding.outcome == Outcome::accepted) {
    announce(log::Level::info,
             "The pool's difficulty includes the graph's weight, and is now read so.");
    shift_->book.read_as_scaled(pools_.policy().scales_difficulty());
    finding.cycles_a_share = shift_->book.cycles_a_share();
  }
  shift_->accounts.settle(finding);
  if (finding.outcome == Outcome::rejected && finding.gamble == Gamble::none)
    note_pool_error("A share was rejected: " + finding.reason);
  announce_outcome(finding, shift_->rig.label_of(finding.worker));
  if (finding.block && finding.outcome == Outcome::accepted)
    journal_.note(log::Level::info,
                  formatted("A block at height {} was accepted.", finding.share.height));
  callbacks_.settled(finding);
}

void Master::note_pool_error(std::string what) {
  journal_.note(log::Level::warning, what);
  last_pool_error_ = std::move(what);
  pool_erred_ = Clock::now();
}

MiningStatus Master::status() const {
  const Time now = Clock::now();
  MiningStatus status{
      .is_paused = is_paused_,
      .time = calendar_time(),
      .seconds = in_seconds(now - started_),
      .puzzle = puzzle_,
      .awaits_puzzle = shift_ ? awaits_puzzle_ : settings_.sizing != Sizing::by_user,
      .pools = pools_.status(),
      .pool_switches = pool_switches_,
      .last_pool_error = now - pool_erred_ < kPoolErrorShownFor ? last_pool_error_ : "",
      .height = height_,
      .share_difficulty = share_difficulty_,
      .events = journal_.entries()};
  if (!shift_) return status;
  status.cycles_a_share = shift_->book.cycles_a_share();
  status.network = shift_->book.network();
  status.best_difficulty = shift_->accounts.best_difficulty();
  // From its age, so that setting the clock does not change that.
  if (const auto then = shift_->accounts.last_share_time())
    status.last_share_time = status.time - in_seconds(now - *then);
  status.blocks = shift_->accounts.blocks();
  status.workers = shift_->rig.status();
  const auto effort = [&](std::uint64_t graphs) {
    return Effort{graphs, status.seconds, settings_.puzzle.proof_size, status.cycles_a_share};
  };
  std::uint64_t all_graphs = 0;
  for (std::size_t worker = 0; worker < status.workers.size(); ++worker) {
    const std::uint64_t graphs = status.workers[worker].graphs;
    status.workers[worker].yield = shift_->accounts.of_worker(worker).yield_of(effort(graphs));
    all_graphs += graphs;
  }
  status.yield = shift_->accounts.of_rig().yield_of(effort(all_graphs));
  return status;
}

}  // namespace corella
