#include "solver/fidelity.hpp"

#include <boost/math/special_functions/gamma.hpp>

namespace corella {

Fidelity fidelity_of(std::uint64_t solutions, std::uint64_t graphs, unsigned proof_size) {
  const auto count = static_cast<double>(solutions);
  const double expected = static_cast<double>(graphs) / proof_size;
  const double low = solutions == 0 ? 0 : boost::math::gamma_p_inv(count, 0.025);
  const double high = boost::math::gamma_p_inv(count + 1, 0.975);
  return {count / expected, low / expected, high / expected};
}

}  // namespace corella
