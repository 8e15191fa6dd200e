#include "pow/fidelity.hpp"

#include <boost/math/special_functions/gamma.hpp>

namespace corella {

Estimate poisson_estimate(double count, double unit) {
  const double low = count > 0 ? boost::math::gamma_p_inv(count, 0.025) : 0;
  return {count * unit, low * unit, boost::math::gamma_p_inv(count + 1, 0.975) * unit};
}

Estimate fidelity_of(std::uint64_t solutions, std::uint64_t graphs, unsigned proof_size) {
  return poisson_estimate(static_cast<double>(solutions), proof_size / static_cast<double>(graphs));
}

}  // namespace corella
