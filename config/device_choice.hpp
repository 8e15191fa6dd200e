#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace corella {

// A device as the user names it.
struct DeviceChoice {
  enum class Kind : std::uint8_t { strongest, numbered_gpu, cuda, opencl, cpu, pci_slot };

  Kind kind = Kind::strongest;
  unsigned number = 0;
  std::string slot;  // BUS:SLOT, as it was typed

  bool operator==(const DeviceChoice&) const = default;
};

// "auto", "1", "cuda:0", "opencl:2", "cpu" or "0e:00". Throws a usage Error.
[[nodiscard]] DeviceChoice parse_device(std::string_view text);

// The same, separated by commas or spaces. "all" gives an empty list.
[[nodiscard]] std::vector<DeviceChoice> parse_devices(std::string_view text);

// The index of the one of `addresses` ("0000:0e:00.0") that a slot names. People write it in
// hexadecimal as lspci does ("0e:00"), and in decimal as lolMiner does ("14:0"). Throws a
// usage Error if those name two cards.
[[nodiscard]] std::optional<std::size_t> find_slot(std::string_view slot,
                                                   std::span<const std::string> addresses);

[[nodiscard]] std::string to_string(const DeviceChoice& choice);

}  // namespace corella
