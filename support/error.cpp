#include "support/error.hpp"

#include <array>

namespace corella {

std::string_view name_of(Fault fault) {
  static constexpr std::array kNames{"usage",   "no_device", "out_of_memory", "compile",
                                     "device",  "self_test", "hang",          "protocol",
                                     "network", "system"};
  return kNames.at(static_cast<std::size_t>(fault));
}

}  // namespace corella
