#pragma once

#include "config/setting.hpp"

namespace corella {

inline constexpr unsigned kFullIntensity = 100;

enum class Thermometer : std::uint8_t { edge, junction, memory };

// How to use one device. A master gives these to its workers.
struct DeviceSettings {
  void declare_memory(SettingTable& table);
  void declare_plan(SettingTable& table);
  void declare_intensity(SettingTable& table);
  void declare_sensors(SettingTable& table);

  // An object of those that are set.
  [[nodiscard]] std::string json() const;
  // Leaves the others as they are. Fails with Fault::protocol.
  void take(std::string_view json);
  // The same, as the flags of `corella worker`.
  [[nodiscard]] std::vector<std::string> flags() const;

  std::optional<std::uint64_t> memory_bytes;
  std::optional<std::uint64_t> kept_free_bytes;
  std::optional<std::uint64_t> shared_memory_bytes;
  std::string imitated;
  std::optional<unsigned> rounds;
  std::string tuning;
  std::string keep_folder;
  bool line_info = false;
  unsigned intensity = kFullIntensity;
  Thermometer thermometer = Thermometer::edge;
  bool uses_nvml = true;
};

}  // namespace corella
