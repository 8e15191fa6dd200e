#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "pow/chain.hpp"
#include "sensors/sensors.hpp"
#include "support/text.hpp"
#include "trimmer/open.hpp"

// Flags that several commands share.
namespace corella::cli {

// --algo, --coin and --edge-bits, which must agree.
class PuzzleOptions {
 public:
  void declare(Flags& flags);

  // Nothing if none of them is given.
  [[nodiscard]] std::optional<Puzzle> chosen() const { return chosen_; }
  [[nodiscard]] Puzzle puzzle() const { return chosen_.value_or(Puzzle{}); }

  std::optional<Coin> named_coin;

 private:
  void choose(const Puzzle& puzzle);

  std::optional<Puzzle> chosen_;
};

void declare_proof_size(Flags& flags, unsigned& proof_size);

// Which graphs: their puzzle, and how a nonce becomes keys.
class GraphOptions {
 public:
  void declare(Flags& flags);

  [[nodiscard]] Puzzle puzzle() const;
  [[nodiscard]] Coin coin() const;
  [[nodiscard]] HeaderFields header() const;
  [[nodiscard]] std::uint64_t first_nonce() const { return nonce_; }
  // Throws a usage Error unless there are `count` different graphs from the first nonce on.
  void require_graphs(std::uint64_t count) const;
  [[nodiscard]] Keys keys_of(std::uint64_t nonce) const;

 private:
  enum class Source : std::uint8_t { unchosen, header, pre_pow, mining_hash, keys };

  void choose(Source source);
  void take_nonce_from_header();

  PuzzleOptions algorithm_;
  unsigned proof_size_ = Puzzle{}.proof_size;
  std::uint64_t nonce_ = 0;
  bool nonce_is_given_ = false;
  Source source_ = Source::unchosen;
  Bytes header_;
  Keys keys_{};
};

// How to plan and compile for a device.
class PlanOptions {
 public:
  void declare(Flags& flags);
  // For a command that has a --memory of its own.
  void declare_without_memory(Flags& flags);

  [[nodiscard]] TrimmerOptions for_puzzle(const Puzzle& puzzle) const;
  [[nodiscard]] const std::string& imitated() const { return options_.imitated; }
  // The flags as they were given, for a worker's command line.
  [[nodiscard]] std::vector<std::string> arguments() const;

 private:
  TrimmerOptions options_;
  std::vector<std::string> arguments_;
};

// Which of a card's sensors to read.
struct SensorOptions {
  void declare(Flags& flags);
  // For a worker's command line.
  [[nodiscard]] std::vector<std::string> arguments() const;

  sensors::Choice choice;
  std::string thermometer;  // as it was typed
};

// One device, and how to use it.
struct DeviceOptions {
  void declare(Flags& flags);
  [[nodiscard]] gpu::DeviceInfo resolve() const;

  DeviceChoice choice;
  PlanOptions plan;
};

}  // namespace corella::cli
