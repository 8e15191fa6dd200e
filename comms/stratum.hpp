#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "pow/graph.hpp"
#include "support/text.hpp"

// Grin's stratum, and Epic Cash's variant of it: messages to lines and back, at the miner's end.
namespace corella::stratum {

enum ErrorCode : std::int16_t {
  kSyncing = -32000,
  kLoginFirst = -32500,
  kLowDifficulty = -32501,
  kInvalidSolution = -32502,
  kTooLate = -32503,
  kNotLoggedIn = -32504,
  kInvalidRequest = -32600,
  kNoSuchMethod = -32601,
};

inline constexpr std::string_view kBlockFound = "blockfound - ";

enum class Dialect : std::uint8_t { grin, epic };

struct Job {
  std::uint64_t height = 0;
  std::string id = "0";  // as JSON, to be echoed as it came
  std::uint64_t difficulty = 1;
  Bytes pre_pow;
  Dialect dialect = Dialect::grin;
  std::optional<std::uint64_t> network_difficulty;  // where the dialect tells it
};

struct Share {
  std::uint64_t height = 0;
  std::string job_id;  // as JSON
  unsigned edge_bits = 0;
  std::uint64_t nonce = 0;
  Proof proof;
  Dialect dialect = Dialect::grin;
};

struct Failure {
  std::int64_t code = 0;
  std::string message;
};

struct Reply {
  std::string id;  // a string's contents, or any other value as JSON
  std::string method;
  std::optional<std::string> result;  // likewise; nothing for null or false
  std::optional<Failure> error;
};

// Epic Cash's next block is not to be mined with Cuckatoo.
struct OtherAlgorithm {
  std::string name;
};

// A server that will never give work that Corella can mine.
struct Unusable {
  std::string advice;
};

struct Garbage {};

using ServerMessage = std::variant<Job, OtherAlgorithm, Reply, Unusable, Garbage>;

// Takes any bytes.
[[nodiscard]] ServerMessage parse_server_line(std::string_view line);

// Does the same, also where a message is spread over several lines, as open-grin-pool's refusals
// are.
class ServerReader {
 public:
  // Nothing while a message is unfinished.
  [[nodiscard]] std::optional<ServerMessage> take(std::string_view line);

 private:
  std::string unfinished_;
  bool lacks_brace_ = false;  // that closes the last message
};

[[nodiscard]] std::string login_line(std::string_view id, std::string_view user,
                                     std::string_view password);
[[nodiscard]] std::string submit_line(std::string_view id, const Share& share);
[[nodiscard]] std::string job_request_line(std::string_view id, Dialect dialect);
[[nodiscard]] std::string keepalive_line(std::string_view id);

}  // namespace corella::stratum
