#pragma once

#include <string>
#include <string_view>

#include "pow/chain.hpp"

namespace corella {

// A login as it is sent: without what pasting has put around it. Throws a usage Error if nobody
// would be paid for it.
[[nodiscard]] std::string parse_login(std::string_view text);

// That of the address with which a login begins. Only Tari's and Grin's addresses can be told.
[[nodiscard]] Coin coin_of_address_in(std::string_view login);

// "x" is the customary password for none.
[[nodiscard]] inline bool is_secret(std::string_view password) {
  return !password.empty() && password != "x" && password != "X";
}

}  // namespace corella
