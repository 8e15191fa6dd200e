#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "pow/graph.hpp"
#include "support/text.hpp"

// What a master and a worker say to each other; docs/worker-protocol.md is the reference.
namespace corella::protocol {

inline constexpr unsigned kVersion = 1;
inline constexpr const char* kTokenVariable = "CORELLA_WORKER_TOKEN";

// ---- From the worker

struct Hello {
  unsigned version = kVersion;
  std::string token;
};

struct Device {
  std::string id;
  std::string name;
  std::uint64_t memory_bytes = 0;
  int gpu = -1;  // the card's number; -1 if it is no GPU
  std::optional<std::string> pci_address;
  std::optional<std::string> vendor;  // "amd" or "nvidia"
  std::optional<bool> integrated;     // a GPU that uses the host's memory
};

struct Devices {
  std::vector<Device> devices;  // a card's best back end comes first
  std::vector<std::string> absent;
};

struct Ready {
  std::string device;
  std::string name;
  std::string plan;
  std::optional<std::string> puzzle;  // by name; none: Cuckatoo of the size asked for
};

enum class Activity : std::uint8_t { starting, idle, mining };

struct Progress {
  Activity state = Activity::starting;
  // Since the worker started:
  std::uint64_t graphs = 0;
  std::uint64_t abandoned_graphs = 0;
  std::uint64_t dropped_edges = 0;
  // Where the card reports them:
  std::optional<double> celsius;
  std::optional<double> fan_percent;
  std::optional<double> watts;
};

struct Log {
  std::string level;
  std::string message;
};

struct Switched {
  std::uint64_t job = 0;
  double milliseconds = 0;  // from the job's arrival until the old tip's graphs had left the device
};

struct Solution {
  std::uint64_t job = 0;
  std::uint64_t nonce = 0;
  Proof proof;
};

// The last nonce of this job has been started.
struct Exhausted {
  std::uint64_t job = 0;
};

// ---- From the master

// An object whose members are for others to know.
struct JsonObject {
  std::string text;
};

struct Welcome {
  unsigned version = kVersion;
  unsigned edge_bits = 0;
  unsigned proof_size = 0;
  std::optional<bool> send_log;            // in place of writing it to standard error
  std::optional<std::string> pci_address;  // of the card that its cuda:N or opencl:N stood for
  std::optional<std::string> puzzle;       // by name; none: Cuckatoo
  std::optional<JsonObject> settings;      // DeviceSettings

  [[nodiscard]] static Welcome to(const Puzzle& puzzle);
  // Fails with Fault::protocol unless it asks for one that Corella solves.
  [[nodiscard]] Puzzle asked() const;
};

struct Job {
  std::uint64_t id = 0;
  std::optional<Bytes> pre_pow;  // for Cuckaroo, the mining hash
  std::uint64_t first_nonce = 0;
  std::uint64_t nonce_count = 0;
  bool new_tip = false;
  std::optional<std::vector<Bytes>> keys;  // of one graph, in place of `pre_pow`; big-endian
};

struct Pause {};

// ---- From either, before it hangs up

struct Failure {
  std::string kind;
  std::string message;
};

// A type of a later revision, to be ignored.
struct Unknown {};

using Message = std::variant<Unknown, Hello, Devices, Ready, Progress, Log, Switched, Solution,
                             Exhausted, Welcome, Job, Pause, Failure>;

[[nodiscard]] std::string encode(const Message& message);

// Fails with Fault::protocol.
[[nodiscard]] Message decode(std::string_view line);

}  // namespace corella::protocol
