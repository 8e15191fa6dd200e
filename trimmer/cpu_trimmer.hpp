#pragma once

#include <memory>

#include "trimmer/trimmer.hpp"

namespace corella {

// The reference: exact, on one thread, with one bit for each edge and two for each junction.
// `fixed_rounds` of 0 gives the usual number of rounds.
[[nodiscard]] std::unique_ptr<Trimmer> make_cpu_trimmer(const Puzzle& puzzle,
                                                        unsigned fixed_rounds = 0);

}  // namespace corella
