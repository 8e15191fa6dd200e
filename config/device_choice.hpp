#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace corella {

// A device as the user names it.
struct DeviceChoice {
  enum class Kind : std::uint8_t { strongest, numbered_gpu, cuda, opencl, cpu };

  Kind kind = Kind::strongest;
  unsigned number = 0;

  bool operator==(const DeviceChoice&) const = default;
};

// "auto", "1", "cuda:0", "opencl:2" or "cpu". Throws a usage Error.
[[nodiscard]] DeviceChoice parse_device(std::string_view text);

// The same, separated by commas or spaces. "all" gives an empty list.
[[nodiscard]] std::vector<DeviceChoice> parse_devices(std::string_view text);

[[nodiscard]] std::string to_string(const DeviceChoice& choice);

}  // namespace corella
