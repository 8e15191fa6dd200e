#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <vector>

#include "comms/connection.hpp"
#include "comms/worker_protocol.hpp"
#include "platform/child_process.hpp"

namespace corella {

// Writes a line of a worker's log to this process's.
void relay(std::string_view label, const protocol::Log& line);

// Runs worker processes, and the loopback port on which only they are admitted.
class WorkerHost {
 public:
  using Id = std::uint64_t;

  // Never called from within a call on the host other than tick().
  struct Callbacks {
    std::function<void(const protocol::Message&)> message;
    // Once, when the process is gone, or has long outlasted being killed.
    std::function<void(const std::string& reason)> ended;
  };

  // A worker that is silent for `timeout` is killed.
  WorkerHost(EventLoop& loop, platform::Command command, Duration timeout);

  // Throws Error, also while a process with the same arguments is stuck.
  Id start(const std::vector<std::string>& arguments, const protocol::Welcome& welcome,
           Callbacks callbacks);
  // These do nothing to a worker that has ended.
  void send(Id id, const protocol::Message& message);
  void kill(Id id, const std::string& reason);
  [[nodiscard]] int process_of(Id id) const;

  void tick(Time now);  // in awake_time()
  [[nodiscard]] bool empty() const { return workers_.empty(); }

 private:
  struct Peer {
    std::unique_ptr<Connection> connection;
    Time arrived;
    Id worker = 0;  // 0 until it has shown its token
  };
  struct Worker {
    Id id;
    std::vector<std::string> arguments;
    std::string token;  // good for one connection
    protocol::Welcome welcome;
    Callbacks callbacks;
    std::unique_ptr<platform::ChildProcess> process;
    Time last_heard;
    std::string failure;
    std::optional<Time> killed;
  };
  using PeerHandle = std::list<Peer>::iterator;

  void admit(const Listener::Accept& accept);
  void identify(PeerHandle peer, std::string_view line);
  void receive(Id id, std::string_view line);
  [[nodiscard]] Worker* find(Id id);

  platform::Command command_;
  Duration timeout_;
  Id last_id_ = 0;
  std::list<Worker> workers_;
  std::list<Worker> stuck_;  // in the driver, where no signal reaches them
  std::list<Peer> peers_;
  Listener listener_;
};

}  // namespace corella
