#pragma once

#include <mutex>
#include <string>
#include <string_view>

#include "support/json.hpp"

namespace corella::cli {

// The C32 graphs a second that John Tromp's bounty asks of this card, if it names the card.
[[nodiscard]] std::optional<double> bounty_mark_for(std::string_view card);

// What `corella report` has found so far. Text is printed as it comes, so that it outlives a
// driver's crash; JSON is printed at the end. The guard's thread may use it too.
class Findings {
 public:
  // `members` are those of the JSON, with the values that they keep if their step fails.
  Findings(bool as_json, Json members) : as_json_{as_json}, members_(std::move(members)) {}

  // One line of the text, and the members of the JSON that say the same.
  void add(std::string_view label, std::string_view text, const Json& members);
  void add_table(std::string_view table, const Json& members);
  // These two leave the home folder's name out.
  void add_warning(std::string_view message);
  void add_failure(std::string_view step, std::string_view message);
  // Returns the exit status.
  [[nodiscard]] int finish();

 private:
  bool as_json_;
  std::mutex mutex_;
  Json members_;
};

}  // namespace corella::cli
