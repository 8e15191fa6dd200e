#pragma once

#include <string_view>
#include <vector>

#include "comms/stratum/messages.hpp"

namespace corella::stratum {

struct Dialect;

// Turns one connection's lines into messages and back, at the miner's end. A login is much the same
// in every dialect, and the first job shows which one the pool speaks.
class Codec {
 public:
  // It speaks the dialect of the `expected` family until then.
  explicit Codec(Family expected);

  // Takes any bytes. It gives nothing for a line of a message that is spread over several.
  [[nodiscard]] std::vector<Message> read(std::string_view line);

  // A pool of several algorithms picks the one that is offered.
  [[nodiscard]] std::string login(std::uint64_t id, std::string_view user,
                                  std::string_view password, bool offers_cuckaroo) const;
  // Nothing if the dialect has no such request.
  [[nodiscard]] std::optional<std::string> job_request(std::uint64_t id) const;
  [[nodiscard]] std::string share(std::uint64_t id, const Share& share) const;
  [[nodiscard]] std::string keepalive(std::uint64_t id) const;

  // For when a request for a job is not understood. Returns whether there is another way to ask.
  bool rephrase();

 private:
  // Empty unless the text is one whole message.
  [[nodiscard]] std::vector<Message> read_whole(std::string_view text);

  const Dialect* dialect_;
  Job last_job_;
  std::string session_ = "null";  // as JSON
  std::string unfinished_;
  bool lacks_brace_ = false;  // that closes the last message
};

}  // namespace corella::stratum
