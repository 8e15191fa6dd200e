#pragma once

#include <cstdint>

namespace corella {

// From the system's source of randomness. Not std::random_device, which would ask for a newer
// glibc.
[[nodiscard]] std::uint64_t random_number();

}  // namespace corella
