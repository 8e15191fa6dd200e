#include "config/temperature.hpp"

#include <algorithm>
#include <array>

#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr std::array<std::string_view, 3> kThermometers{"edge", "junction", "memory"};

}  // namespace

std::string_view name_of(Thermometer thermometer) {
  return kThermometers.at(static_cast<std::size_t>(thermometer));
}

Thermometer parse_thermometer(std::string_view text) {
  const auto* const found = std::ranges::find(kThermometers, lower_case(trimmed(text)));
  if (found != kThermometers.end()) return static_cast<Thermometer>(found - kThermometers.begin());
  throw Error{Fault::usage, "--tmode: choose edge, junction or memory."};
}

std::optional<TemperatureLimits> temperature_limits(unsigned stop, std::optional<unsigned> start) {
  constexpr unsigned kUsualGap = 10;
  if (stop == 0 && start.value_or(0) == 0) return std::nullopt;
  if (stop <= start.value_or(0) || stop <= kUsualGap) {
    throw Error{Fault::usage,
                "--tstop must be above {} and above --tstart. Try --tstop 85 --tstart 70.",
                kUsualGap};
  }
  return TemperatureLimits{stop, start.value_or(stop - kUsualGap)};
}

}  // namespace corella
