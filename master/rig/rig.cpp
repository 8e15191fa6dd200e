#include "master/rig/rig.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/log.hpp"
#include "support/overloaded.hpp"
#include "support/random.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

// Spreads the load that starting puts on the power supply, the driver and the compiler.
constexpr Duration kStagger = 250ms;
constexpr unsigned kReportsToAwaitATemperature = 4;

WorkerState state_of(protocol::Activity activity) {
  if (activity == protocol::Activity::starting) return WorkerState::starting;
  return activity == protocol::Activity::mining ? WorkerState::mining : WorkerState::idle;
}

}  // namespace

Rig::Rig(const std::vector<SelectedDevice>& devices, const MiningSettings& settings,
         Actions actions, Time now)
    : timeout_{settings.timeout}, actions_{std::move(actions)} {
  const auto cards = one_for_each(settings.cards, devices.size());
  for (const auto& [device, absence] : devices) {
    seats_.push_back({.status = {.device = device.id,
                                 .name = device.name,
                                 .gpu = device.gpu >= 0 ? std::optional{device.gpu} : std::nullopt,
                                 .pci_address = device.pci_address.value_or(""),
                                 .last_error = absence},
                      .temperature_limits = cards[seats_.size()].temperature_limits,
                      .backoff = {timeout_ / 3, 4 * timeout_, random_number()},
                      .productivity = Productivity{settings.puzzle.proof_size}});
    if (!absence.empty()) set_aside(seats_.size() - 1, now);
  }
  if (settings.sizing != Sizing::by_chain) start_all(now);
}

void Rig::tick(Time now) {
  std::vector<std::string> reasons;
  for (std::size_t worker = 0; worker < seats_.size(); ++worker) {
    const Seat& seat = seats_[worker];
    const bool is_due = !is_stopped_ && seat.next_start && now >= *seat.next_start;
    if (is_due && seat.status.process == 0) start(worker, now);
    if (seat.status.state == WorkerState::set_aside)
      reasons.push_back(formatted("{}: {}", label_of(worker), seat.status.last_error));
  }
  if (reasons.size() == seats_.size())
    throw Error{Fault::device, "no worker is left.\n{}", join(reasons, "\n")};
}

void Rig::stop_all() {
  is_stopped_ = true;
  for (std::size_t worker = 0; worker < seats_.size(); ++worker) {
    Seat& seat = seats_[worker];
    seat.ready = false;
    seat.is_dismissed = seat.status.process != 0;
    seat.status.sensors = {};
    seat.productivity.note_stop();
    if (seat.status.state != WorkerState::set_aside) seat.status.state = WorkerState::paused;
    actions_.kill(worker, "");
  }
}

void Rig::start_all(Time now) {
  is_stopped_ = false;
  for (Seat& seat : seats_) {
    if (seat.status.state == WorkerState::set_aside) continue;
    seat.status.state = WorkerState::waiting;
    seat.next_start = std::exchange(now, now + kStagger);
  }
}

void Rig::forgive_all() {
  for (Seat& seat : seats_) {
    if (seat.backoff.failures() == 0) continue;  // a card that is missing stays so
    seat.backoff.reset();
    seat.is_on_trial = false;
    seat.status.state = WorkerState::paused;
  }
}

void Rig::start(std::size_t worker, Time now) {
  Seat& seat = seats_[worker];
  seat.next_start.reset();
  seat.status.restarts += seat.status.state == WorkerState::waiting ? 0U : 1U;
  seat.is_on_trial = seat.is_on_trial || seat.status.state == WorkerState::set_aside;
  seat.status.state = WorkerState::starting;
  try {
    seat.status.process = actions_.start(worker, seat.status.device);
    log::info("{}: starting, as process {}.", label_of(worker), seat.status.process);
  } catch (const Error& error) {
    ended(worker, error.what(), now);
  }
}

void Rig::take(std::size_t worker, const protocol::Message& message, Time now) {
  std::visit(Overloaded{
                 [&](const protocol::Ready& ready) { take_ready(worker, ready); },
                 [&](const protocol::Progress& progress) { take_progress(worker, progress, now); },
                 [&](const protocol::Switched& switched) {
                   log::debug("{}: on the new tip after {:.1f} ms.", label_of(worker),
                              switched.milliseconds);
                   seats_[worker].status.switch_milliseconds = switched.milliseconds;
                 },
                 [&](const protocol::Exhausted&) {
                   if (seats_[worker].ready && !seats_[worker].too_hot)
                     actions_.give_nonces(worker);
                 },
                 [](const auto&) {},
             },
             message);
}

void Rig::take_ready(std::size_t worker, const protocol::Ready& ready) {
  log::info("{}: ready; its self-test passed.", label_of(worker));
  Seat& seat = seats_[worker];
  seat.ready = true;
  if (seat.status.name.empty()) seat.status.name = ready.name;  // it was missing at the start
  seat.status.plan = ready.plan;
  seat.status.state = seat.too_hot ? WorkerState::too_hot : WorkerState::idle;
  if (!seat.too_hot) actions_.give_job(worker);
}

void Rig::take_progress(std::size_t worker, const protocol::Progress& progress, Time now) {
  Seat& seat = seats_[worker];
  auto& status = seat.status;
  const auto before = std::exchange(seat.reported, progress);
  status.graphs += progress.graphs - before.graphs;
  status.abandoned_graphs += progress.abandoned_graphs - before.abandoned_graphs;
  status.dropped_edges += progress.dropped_edges - before.dropped_edges;
  if (progress.dropped_edges > before.dropped_edges) {
    log::warning("{}: dropped {} edges, so a cycle may be lost.", label_of(worker),
                 progress.dropped_edges - before.dropped_edges);
  }
  status.sensors = {progress.celsius, progress.fan_percent, progress.watts};
  mind_temperature(worker);
  status.state = seat.ready && seat.too_hot ? WorkerState::too_hot : state_of(progress.state);
  if (!seat.ready || seat.too_hot) return;
  seat.productivity.note_report(progress.graphs - before.graphs, now,
                                progress.abandoned_graphs - before.abandoned_graphs);
  actions_.note_graphs(progress.graphs - before.graphs,
                       progress.abandoned_graphs - before.abandoned_graphs);
  mind_cycles(worker);
  // Time without work says nothing of its speed.
  if (status.state != WorkerState::mining) seat.productivity.note_stop();
}

void Rig::mind_cycles(std::size_t worker) {
  WorkerStatus& status = seats_[worker].status;
  const Productivity& productivity = seats_[worker].productivity;
  if (!std::exchange(status.lacks_cycles, productivity.lacks_cycles()) && status.lacks_cycles)
    log::error("{}: it finds under half of the cycles expected. Undo any overclocking.",
               label_of(worker));
  if (!std::exchange(status.drought, productivity.is_in_drought()) && status.drought) {
    distrust(worker, formatted("drought: no cycle in {} graphs, which chance hardly explains. "
                               "Undo any overclocking.",
                               productivity.barren_graphs()));
  }
}

void Rig::mind_temperature(std::size_t worker) {
  Seat& seat = seats_[worker];
  const auto limits = seat.temperature_limits;
  if (!limits) return;
  const auto celsius = seat.status.sensors.celsius;
  if (celsius) seat.reports_without_temperature = 0;
  if (!celsius && seat.ready && (seat.status.gpu || seat.too_hot) &&
      ++seat.reports_without_temperature == kReportsToAwaitATemperature) {
    log::warning("{}: it reports no temperature, so {}.", label_of(worker),
                 seat.too_hot ? "it stays paused until it does" : "--tstop cannot protect it");
  }
  if (limits->too_hot(seat.too_hot, celsius) == seat.too_hot) return;
  seat.too_hot = !seat.too_hot;
  seat.productivity.note_stop();
  if (seat.too_hot) {
    announce(log::Level::warning, worker,
             formatted("at {:.0f} C, it is paused until it has cooled to {} C.",
                       celsius.value_or(0), limits->start));
    actions_.send(worker, protocol::Pause{});
  } else {
    announce(log::Level::info, worker, formatted("at {:.0f} C, it resumes.", celsius.value_or(0)));
    if (seat.ready) actions_.give_job(worker);
  }
}

void Rig::ended(std::size_t worker, const std::string& reason, Time now) {
  Seat& seat = seats_[worker];
  seat.ready = false;
  seat.reported = {};
  seat.status.process = 0;
  if (std::exchange(seat.is_dismissed, false)) return;
  seat.productivity.note_stop();
  seat.status.sensors = {};
  seat.status.last_error = reason;

  const Duration wait = seat.backoff.next();
  if (seat.is_on_trial || seat.backoff.failures() >= kMostFailures) {
    set_aside(worker, now);
    return actions_.died(seat.status);
  }
  seat.status.state = WorkerState::restarting;
  seat.next_start = now + wait;
  log::warning("{}: restarting in {:.1f} s: {}", label_of(worker), in_seconds(wait), reason);
  actions_.note(log::Level::warning, formatted("{} was restarted: {}", label_of(worker), reason));
}

void Rig::set_aside(std::size_t worker, Time now) {
  Seat& seat = seats_[worker];
  seat.status.state = WorkerState::set_aside;
  seat.next_start = now + (kSetAsideFor * timeout_);
  announce(log::Level::error, worker,
           formatted("set aside for {:.0f} s: {}", in_seconds(kSetAsideFor * timeout_),
                     seat.status.last_error));
}

void Rig::announce(log::Level level, std::size_t worker, std::string_view event) const {
  const auto line = formatted("{}: {}", label_of(worker), event);
  log::write(level, line);
  actions_.note(level, line);
}

std::vector<std::size_t> Rig::ready_workers() const {
  std::vector<std::size_t> ready;
  for (std::size_t worker = 0; worker < seats_.size(); ++worker) {
    if (seats_[worker].ready && !seats_[worker].too_hot) ready.push_back(worker);
  }
  return ready;
}

void Rig::trust(std::size_t worker) {
  Seat& seat = seats_[worker];
  seat.backoff.reset();
  seat.is_on_trial = false;
  seat.productivity.note_cycle();
  seat.status.drought = false;
}

void Rig::distrust(std::size_t worker, const std::string& reason) const {
  actions_.kill(worker, reason);
}

bool Rig::retries_compiling(std::size_t worker) const {
  const Seat& seat = seats_[worker];
  return !seat.ready && seat.backoff.failures() > 0 &&
         seat.status.last_error.starts_with(name_of(Fault::compile));
}

std::string Rig::label_of(std::size_t worker) const {
  return worker_label(worker, seats_[worker].status.device);
}

std::optional<std::string> Rig::pci_address_of(std::size_t worker) const {
  const std::string& address = seats_[worker].status.pci_address;
  return address.empty() ? std::nullopt : std::optional{address};
}

std::vector<WorkerStatus> Rig::status() const {
  std::vector<WorkerStatus> workers;
  for (const Seat& seat : seats_) {
    WorkerStatus& worker = workers.emplace_back(seat.status);
    worker.graphs_per_second = seat.productivity.graphs_per_second();
    worker.abandons_most = seat.productivity.abandons_most();
  }
  return workers;
}

}  // namespace corella
