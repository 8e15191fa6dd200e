#pragma once

#include <string_view>

#include "pow/puzzle.hpp"

namespace corella {

// C32, CR29, cuckatoo31, grin, tari and the like, however typed. Throws a usage Error.
[[nodiscard]] Puzzle parse_algorithm(std::string_view text);

// The same, for the commands that speak stratum. They refuse Cuckaroo.
[[nodiscard]] Puzzle parse_mined_algorithm(std::string_view text);

}  // namespace corella
