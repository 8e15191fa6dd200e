#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "config/device_settings.hpp"

// A card's temperature, fan and power. Nothing here can change a card's settings.
namespace corella::sensors {

// What a card does not report is absent.
struct Reading {
  std::optional<double> celsius;
  std::optional<double> fan_percent;
  std::optional<double> watts;

  bool operator==(const Reading&) const = default;
};

struct Choice {
  Thermometer thermometer = Thermometer::edge;
  bool uses_nvml = true;
};

// Of the card at an address like "0000:01:00.0". May block for as long as a broken card's driver.
[[nodiscard]] Reading read(const std::string& pci_address, const Choice& choice = {});

// The two sources: NVIDIA's library, and the kernel's files as amdgpu fills them.
[[nodiscard]] Reading read_nvml(const std::string& pci_address, Thermometer thermometer);
[[nodiscard]] Reading read_hwmon(const std::filesystem::path& device_folder,
                                 Thermometer thermometer = Thermometer::edge);

}  // namespace corella::sensors
