#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace corella {

enum class Thermometer : std::uint8_t { edge, junction, memory };

[[nodiscard]] std::string_view name_of(Thermometer thermometer);

// Throws a usage Error.
[[nodiscard]] Thermometer parse_thermometer(std::string_view text);

// In degrees Celsius. A card pauses at `stop` or above, and resumes at `start` or below.
struct TemperatureLimits {
  unsigned stop = 0;
  unsigned start = 0;

  // Without a reading nothing changes: a hot card must be seen to cool.
  [[nodiscard]] bool too_hot(bool was_too_hot, std::optional<double> celsius) const {
    if (!celsius) return was_too_hot;
    return was_too_hot ? *celsius > start : *celsius >= stop;
  }
};

// The other two run hotter than a chip's edge, and are built to.
[[nodiscard]] inline unsigned usual_stop_for(Thermometer thermometer) {
  return thermometer == Thermometer::edge ? 90 : 105;
}

// From --tstop, where 0 means never, and --tstart. Throws a usage Error.
[[nodiscard]] std::optional<TemperatureLimits> temperature_limits(unsigned stop,
                                                                  std::optional<unsigned> start);

}  // namespace corella
