#pragma once

#include <optional>
#include <string>

#include "comms/stratum/messages.hpp"
#include "master/shares/ledger.hpp"

namespace corella {

// Why a pool may refuse a share through no fault of its own.
enum class Gamble : std::uint8_t {
  none,
  replaced_job,       // a later job on its tip has taken its job's id
  scaled_difficulty,  // it is a share only if the pool's difficulty includes the graph's weight
  second_cycle,       // of one graph, where some pools know a share by its nonce
};

// A worker's solution, checked against the job it was for.
struct Finding {
  stratum::Share share;
  std::uint64_t job = 0;  // the workers' id of it
  Bytes pre_pow;
  std::uint64_t difficulty = 0;
  double cycles_a_share = 1;  // on average, at the difficulty that its job asked for
  bool block = false;         // as far as is known; the pool has the last word
  bool may_be_block = false;  // the network's difficulty is not known
  Gamble gamble = Gamble::none;
  std::size_t worker = 0;
  Time sent;
  std::optional<Outcome> outcome;  // nothing while it is for the pool to say
  std::string reason;
};

}  // namespace corella
