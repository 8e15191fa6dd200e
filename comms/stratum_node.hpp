#pragma once

#include "comms/stratum.hpp"

// Grin's stratum at the node's end, for the test pool.
namespace corella::stratum {

struct Request {
  std::string id;  // as JSON
  std::string method;
  std::optional<std::string> login;  // these two where the params fit
  std::optional<Share> share;
};

struct Status {
  std::string worker;
  std::uint64_t height = 0;
  std::uint64_t difficulty = 0;
  std::uint64_t accepted = 0;
  std::uint64_t rejected = 0;
  std::uint64_t stale = 0;
};

using Answer = std::variant<std::string, Job, Status, ErrorCode>;

// Nothing for a line on which the node would hang up.
[[nodiscard]] std::optional<Request> parse_request(std::string_view line);

[[nodiscard]] std::string reply_line(const Request& request, const Answer& answer);
[[nodiscard]] std::string job_line(const Job& job);
[[nodiscard]] std::string_view message_of(ErrorCode code);

}  // namespace corella::stratum
