#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/device_settings.hpp"

// Settings that may differ from card to card. All of these throw a usage Error.
namespace corella {

struct CardSettings {
  DeviceSettings device;
  std::optional<TemperatureLimits> temperature_limits;
};

// Each has no value, one for all cards, or one for each.
struct CardFlags {
  std::vector<std::uint64_t> memory;
  std::vector<unsigned> intensity;
  std::vector<unsigned> stop_celsius;
  std::vector<unsigned> start_celsius;
};

// Lists with commas or spaces between their values.
[[nodiscard]] std::vector<std::uint64_t> parse_size_list(std::string_view setting,
                                                         std::string_view text);
[[nodiscard]] std::vector<unsigned> parse_number_list(std::string_view setting,
                                                      std::string_view text, unsigned least,
                                                      unsigned most);

// One for all cards, or one for each.
[[nodiscard]] std::vector<CardSettings> parse_cards(const CardFlags& flags,
                                                    const DeviceSettings& common);
[[nodiscard]] std::vector<CardSettings> one_for_each(const std::vector<CardSettings>& cards,
                                                     std::size_t devices);

}  // namespace corella
