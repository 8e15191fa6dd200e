#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>

#include "pow/chain.hpp"
#include "support/text.hpp"

// What a miner and a pool tell each other, whatever the dialect.
namespace corella::stratum {

struct Job {
  std::uint64_t height = 0;  // 0 if the pool does not tell
  std::string id = "0";      // as JSON, to be echoed as it came
  double difficulty = 1;
  Bytes pre_pow;  // on Tari, the mining hash
  Coin coin = Coin::grin;
  Bytes nonce_prefix;  // the pool has fixed these leading bytes
  std::optional<std::uint64_t> network_difficulty;
  bool voids_earlier = false;   // jobs, even on the same tip
  bool has_old_height = false;  // of an earlier job, so it says nothing of the tip
  bool is_answer = false;       // to a request, and not pushed

  // All zeros where the chain shows miners no header.
  [[nodiscard]] HeaderFields header() const {
    return coin == Coin::tari ? HeaderFields{} : read_pre_pow(pre_pow);
  }
  [[nodiscard]] bool has_tip_of(const Job& other) const {
    return coin == other.coin && height == other.height &&
           (height > 0 && !has_old_height ? header().previous_block == other.header().previous_block
                                          : pre_pow == other.pre_pow);
  }
};

struct Share {
  std::uint64_t height = 0;
  std::string job_id;  // as JSON
  unsigned edge_bits = 0;
  std::uint64_t nonce = 0;
  Proof proof;
  Hash hash{};
};

enum class Request : std::uint8_t { login, job, share, keepalive };

struct Refusal {
  enum class Kind : std::uint8_t { other, stale, duplicate, too_easy, login, syncing, bad_request };

  Kind kind = Kind::other;
  std::string text;
  std::optional<std::int64_t> code;
};

struct Reply {
  std::string id;                  // a string's contents, or any other value as JSON
  std::optional<Request> request;  // where the pool repeats the method
  std::optional<Refusal> refusal;
  bool has_result = false;
  bool names_block = false;
};

// The chain's next block is not to be mined with a Cuckoo puzzle.
struct OtherAlgorithm {
  Coin coin = Coin::epic;
  std::string name;
};

// What the server sent cannot be mined.
struct Unusable {
  std::string advice;
};

struct Garbage {};

using Message = std::variant<Job, OtherAlgorithm, Reply, Unusable, Garbage>;

}  // namespace corella::stratum
