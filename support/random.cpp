#include "support/random.hpp"

#include <sodium.h>

#include "support/error.hpp"

namespace corella {

std::uint64_t random_number() {
  if (sodium_init() < 0) throw Error{Fault::system, "the system has no source of randomness."};
  std::uint64_t number = 0;
  randombytes_buf(&number, sizeof number);
  return number;
}

}  // namespace corella
