#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "config/device_settings.hpp"

// Settings that may differ from card to card. All of these throw a usage Error.
namespace corella {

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

// What is safe for any of these cards.
[[nodiscard]] CardSettings strictest_of(const std::vector<CardSettings>& cards);

// One for all cards, or one for each.
[[nodiscard]] std::vector<CardSettings> parse_cards(const CardFlags& flags,
                                                    const DeviceSettings& common);
[[nodiscard]] std::vector<CardSettings> one_for_each(const std::vector<CardSettings>& cards,
                                                     std::size_t devices);

}  // namespace corella
