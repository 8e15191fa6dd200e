#pragma once

#include "comms/json_line.hpp"
#include "comms/stratum/messages.hpp"

// For comms/stratum/ alone, since nothing outside it knows a member's name.
namespace corella::stratum {

using json_line::Json;

// One kind of stratum, at the miner's end.
struct Dialect {
  bool has_numbers_for_ids = false;
  const char* job_method = nullptr;  // none where every job is pushed
  const char* keepalive_method = nullptr;
  Json (*job_params)() = nullptr;
  // A job may leave out what has not changed since the `last`.
  Message (*read_job)(const Json& job, const Job& last) = nullptr;
  // `session` is what the pool called this connection when it took the login.
  Json (*share_params)(const Share& share, const Json& session) = nullptr;
};

[[nodiscard]] const Dialect& grin_dialect();
[[nodiscard]] const Dialect& epic_dialect();
[[nodiscard]] const Dialect& tari_dialect();

// What the dialects share.

// A string's contents, or any other value as JSON.
[[nodiscard]] std::string contents_of(const Json& value);
// Pools also write 1 as 1.0, 1e0 and "1".
[[nodiscard]] std::optional<double> amount_in(const Json& value);
[[nodiscard]] std::optional<std::uint64_t> whole_number_in(const Json& value);
// Gives the job its id and its nonce prefix, if the pool's are usable.
[[nodiscard]] Message completed(Job job, const Json& members);
[[nodiscard]] Unusable unreadable(std::string_view member);

}  // namespace corella::stratum
