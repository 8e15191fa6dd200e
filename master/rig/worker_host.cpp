#include "master/rig/worker_host.hpp"

#include <algorithm>
#include <utility>

#include "support/error.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"
#include "support/random.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

constexpr std::ptrdiff_t kMostStrangers = 64;
constexpr Duration kShortestSilence = 3s;  // workers report every second

std::string new_token() {
  return formatted("{:016x}{:016x}{:016x}{:016x}", random_number(), random_number(),
                   random_number(), random_number());
}

}  // namespace

void relay(std::string_view label, const protocol::Log& line) {
  log::write(log::level_named(line.level).value_or(log::Level::info),
             formatted("{}: {}", label, line.message));
}

WorkerHost::WorkerHost(EventLoop& loop, platform::Command command, Duration timeout)
    : command_{std::move(command)},
      timeout_{std::max(timeout, kShortestSilence)},
      listener_{loop, {"127.0.0.1", 0}, [this](const auto& accept) { admit(accept); }} {}

WorkerHost::Id WorkerHost::start(const std::vector<std::string>& arguments,
                                 const protocol::Welcome& welcome, Callbacks callbacks) {
  if (std::ranges::count(stuck_, arguments, &Worker::arguments) > 0)
    throw Error{Fault::hang, "its last process is still stuck in the driver. Reboot the machine"};
  auto command = command_;
  std::ranges::copy(arguments, std::back_inserter(command.words));
  command.words.insert(command.words.end(), {"--master", to_string(listener_.address())});
  auto token = new_token();
  std::unique_ptr<platform::ChildProcess> process;
  try {
    process = std::make_unique<platform::ChildProcess>(
        command, formatted("{}={}", protocol::kTokenVariable, token));
  } catch (const std::system_error& error) {
    throw Error{Fault::system,
                "cannot start a process: {}. Check memory and the limit on processes",
                trimmed(error.code().message())};
  }
  workers_.push_back({++last_id_, arguments, std::move(token), welcome, std::move(callbacks),
                      std::move(process), awake_time()});
  return last_id_;
}

WorkerHost::Worker* WorkerHost::find(Id id) {
  const auto worker = std::ranges::find(workers_, id, &Worker::id);
  return worker == workers_.end() ? nullptr : &*worker;
}

int WorkerHost::process_of(Id id) const {
  const auto worker = std::ranges::find(workers_, id, &Worker::id);
  return worker == workers_.end() ? 0 : worker->process->id();
}

void WorkerHost::send(Id id, const protocol::Message& message) {
  const auto peer = std::ranges::find(peers_, id, &Peer::worker);
  if (id != 0 && peer != peers_.end()) peer->connection->send(protocol::encode(message));
}

void WorkerHost::kill(Id id, const std::string& reason) {
  Worker* const worker = find(id);
  if (worker == nullptr || worker->killed) return;
  worker->failure = reason;
  worker->killed = awake_time();
  worker->token.clear();
  worker->process->kill();
  peers_.remove_if([&](const Peer& peer) { return peer.worker == id; });
}

void WorkerHost::admit(const Listener::Accept& accept) {
  // The oldest stranger makes way, so that idle ones cannot lock a worker out.
  if (std::ranges::count(peers_, Id{0}, &Peer::worker) >= kMostStrangers) {
    peers_.erase(std::ranges::find(peers_, Id{0}, &Peer::worker));
  }
  const auto peer = peers_.insert(peers_.end(), {.arrived = awake_time()});
  peer->connection = accept({
      .received =
          [this, peer](std::string_view line) {
            peer->worker == 0 ? identify(peer, line) : receive(peer->worker, line);
          },
      .closed =
          [this, peer](const std::string&) {
            const Id id = peer->worker;
            peers_.erase(peer);
            kill(id, "");  // how the process ended says more than the socket can
          },
  });
}

void WorkerHost::identify(PeerHandle peer, std::string_view line) {
  try {
    const auto message = protocol::decode(line);
    const auto* const hello = std::get_if<protocol::Hello>(&message);
    const auto worker = std::ranges::find_if(workers_, [&](const Worker& expected) {
      return hello != nullptr && is_same_secret(expected.token, hello->token);
    });
    if (worker == workers_.end())
      throw Error{Fault::protocol, "only workers that this master started are admitted"};
    if (hello->version != protocol::kVersion) {
      throw Error{Fault::protocol, "this master speaks protocol version {}", protocol::kVersion};
    }
    worker->token.clear();
    worker->last_heard = awake_time();
    peer->worker = worker->id;
    send(worker->id, worker->welcome);
  } catch (const Error& error) {
    peer->connection->send(
        protocol::encode(protocol::Failure{std::string{name_of(error.fault())}, error.what()}));
    peers_.erase(peer);
  }
}

void WorkerHost::receive(Id id, std::string_view line) {
  Worker* const worker = find(id);
  if (worker == nullptr) return;
  worker->last_heard = awake_time();
  protocol::Message message;
  try {
    message = protocol::decode(line);
  } catch (const Error& error) {
    return kill(id, formatted("protocol: {}", error.what()));
  }
  if (const auto* const failure = std::get_if<protocol::Failure>(&message)) {
    return kill(id, formatted("{}: {}", failure->kind,
                              failure->message.substr(0, failure->message.find('\n'))));
  }
  // A worker ignores members that it does not know, and so may have opened another puzzle.
  if (const auto* const ready = std::get_if<protocol::Ready>(&message)) {
    const Puzzle asked = worker->welcome.asked();
    const auto solved = ready->puzzle.value_or(name_of(Puzzle{asked.edge_bits}));
    if (solved != name_of(asked)) {
      return kill(id, formatted("protocol: it solves {:.20}, and was asked for {}",
                                printable(solved), name_of(asked)));
    }
  }
  worker->callbacks.message(message);
}

void WorkerHost::tick(Time now) {
  peers_.remove_if(
      [&](const Peer& peer) { return peer.worker == 0 && now - peer.arrived > timeout_; });
  stuck_.remove_if([](const Worker& worker) { return worker.process->ending().has_value(); });
  for (auto worker = workers_.begin(); worker != workers_.end();) {
    if (now - worker->last_heard > timeout_) {
      kill(worker->id,
           formatted("hang: it was silent for {:.0f} s", in_seconds(now - worker->last_heard)));
    }
    const auto ending = worker->process->ending();
    const bool is_stuck = !ending && now - worker->killed.value_or(now) > 4 * timeout_;
    // While its socket is open, its last words may still be on their way.
    const bool connected = std::ranges::find(peers_, worker->id, &Peer::worker) != peers_.end();
    if (!(ending || is_stuck) || connected) {
      ++worker;
      continue;
    }
    Worker ended = std::move(*worker);
    worker = workers_.erase(worker);
    ended.callbacks.ended(ended.failure.empty() ? ending.value_or("it is stuck in the driver")
                                                : ended.failure);
    if (is_stuck) stuck_.push_back(std::move(ended));
  }
}

}  // namespace corella
