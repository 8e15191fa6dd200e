#pragma once

#include <filesystem>
#include <string>

namespace corella::gpu {

struct PciAddress {
  unsigned domain = 0;
  unsigned bus = 0;
  unsigned slot = 0;
  unsigned function = 0;

  // "0000:01:00.0"
  [[nodiscard]] std::string text() const;
  bool operator==(const PciAddress&) const = default;
};

// AMD's drivers do not tell a card's domain. They list cards in the order of the bus, so one that
// has `earlier` cards at the same place before it is in the next domain with an AMD card there.
// Where the system lists none, the domain is made up, and still tells the cards apart.
[[nodiscard]] PciAddress with_amd_domain(
    PciAddress place, unsigned earlier,
    const std::filesystem::path& devices = "/sys/bus/pci/devices");

// Whether Linux lists a display that is plugged into the card at `address` and turned on.
[[nodiscard]] bool has_lit_display(const std::string& address,
                                   const std::filesystem::path& devices = "/sys/bus/pci/devices");

}  // namespace corella::gpu
