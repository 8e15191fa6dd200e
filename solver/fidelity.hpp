#pragma once

#include <cstdint>

namespace corella {

// Solutions found against the 1 / proof size a graph that chance provides: 1 for a lossless solver.
struct Fidelity {
  double estimate = 0;
  double low = 0;  // of the exact 95% interval for a Poisson count
  double high = 0;
};

// `graphs` is not 0.
[[nodiscard]] Fidelity fidelity_of(std::uint64_t solutions, std::uint64_t graphs,
                                   unsigned proof_size);

}  // namespace corella
