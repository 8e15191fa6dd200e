#pragma once

#include "comms/stratum/messages.hpp"

// Stratum at the pool's end, for the test pool: as Grin's and Epic Cash's nodes speak it, and as
// Tari's pools do.
namespace corella::stratum {

struct Call {
  std::string id;  // as JSON
  std::string method;
  std::optional<std::string> login;  // these two where the params fit
  std::optional<Share> share;
};

// Of Grin's node. Tari's pools have words of their own for each.
enum class ErrorCode : std::int16_t {
  login_first = -32500,
  low_difficulty = -32501,
  invalid_solution = -32502,
  too_late = -32503,
  duplicate = -32505,  // which Grin's node never sends
  invalid_request = -32600,
  no_such_method = -32601,
};

struct Done {
  std::optional<Hash> block;
};

struct Status {
  std::string worker;
  std::uint64_t height = 0;
  std::uint64_t difficulty = 0;
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  std::uint64_t stale = 0;
};

using Answer = std::variant<Done, Job, Status, ErrorCode>;

// Nothing for a line on which the pool would hang up.
[[nodiscard]] std::optional<Call> read_call(Coin coin, std::string_view line);

[[nodiscard]] std::string answer_line(Coin coin, const Call& call, const Answer& answer);
[[nodiscard]] std::string job_line(const Job& job);
[[nodiscard]] std::string_view words_for(Coin coin, ErrorCode code);

}  // namespace corella::stratum
