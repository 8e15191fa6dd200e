#include "config/temperature.hpp"

#include "support/error.hpp"

namespace corella {

std::optional<TemperatureLimits> temperature_limits(unsigned stop, unsigned start) {
  constexpr unsigned kUsualGap = 10;
  if (stop == 0 && start == 0) return std::nullopt;
  if (stop <= start || stop <= kUsualGap) {
    throw Error{Fault::usage,
                "--tstop must be above {} and above --tstart. Try --tstop 85 --tstart 70.",
                kUsualGap};
  }
  return TemperatureLimits{stop, start != 0 ? start : stop - kUsualGap};
}

}  // namespace corella
