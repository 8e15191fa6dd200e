#pragma once

#include <cstdint>
#include <string>

namespace corella {

// Why a connection to a pool ends.
struct Parting {
  enum class Cause : std::uint8_t { connection, unusable_job, refused_login };

  std::string reason;  // with advice
  Cause cause = Cause::connection;
};

}  // namespace corella
