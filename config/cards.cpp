#include "config/cards.hpp"

#include <algorithm>
#include <cctype>

#include "config/values.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

std::vector<std::string> values_in(std::string_view setting, std::string_view text) {
  // Passing over a gap would give the later values to the wrong cards.
  if (std::ssize(split(text, ",")) > std::ranges::count(text, ',')) return split(text, ", \t");
  throw Error{Fault::usage, "{}: a value is missing. Give one, or a list without gaps.", setting};
}

std::optional<TemperatureLimits> temperature_limits(std::optional<unsigned> given_stop,
                                                    std::optional<unsigned> start,
                                                    Thermometer thermometer) {
  constexpr unsigned kUsualGap = 10;
  // The other two run hotter than a chip's edge, and are built to.
  const unsigned stop = given_stop.value_or(thermometer == Thermometer::edge ? 90 : 105);
  if (stop == 0 && start.value_or(0) == 0) return std::nullopt;
  if (stop <= start.value_or(0) || stop <= kUsualGap) {
    throw Error{Fault::usage,
                "--tstop must be above {} and above --tstart. Try --tstop 85 --tstart 70.",
                kUsualGap};
  }
  return TemperatureLimits{stop, start.value_or(stop - kUsualGap)};
}

}  // namespace

std::vector<std::uint64_t> parse_size_list(std::string_view setting, std::string_view text) {
  // "8G 6G" is two sizes, and "8 GiB" is one.
  std::vector<std::string> sizes;
  for (const auto& value : values_in(setting, text)) {
    const bool is_unit = !sizes.empty() && std::isalpha(static_cast<unsigned char>(value[0])) != 0;
    (is_unit ? sizes.back() : sizes.emplace_back()) += value;
  }
  std::vector<std::uint64_t> bytes(sizes.size());
  std::ranges::transform(sizes, bytes.begin(),
                         [&](const auto& size) { return parse_size(setting, size); });
  return bytes;
}

std::vector<unsigned> parse_number_list(std::string_view setting, std::string_view text,
                                        unsigned least, unsigned most) {
  std::vector<unsigned> numbers;
  for (const auto& value : values_in(setting, text))
    numbers.push_back(static_cast<unsigned>(parse_integer(setting, value, least, most)));
  return numbers;
}

std::vector<CardSettings> parse_cards(const CardFlags& flags, const DeviceSettings& common) {
  std::vector<CardSettings> cards(
      std::max({std::size_t{1}, flags.memory.size(), flags.intensity.size(),
                flags.stop_celsius.size(), flags.start_celsius.size()}));
  for (std::size_t card = 0; card < cards.size(); ++card) {
    const auto value = [&]<class T>(const char* name,
                                    const std::vector<T>& values) -> std::optional<T> {
      if (values.size() == cards.size()) return values[card];
      if (values.size() <= 1) return values.empty() ? std::nullopt : std::optional{values[0]};
      throw Error{Fault::usage,
                  "{} has {} values, and another list has {}. Give one for all cards, or one for "
                  "each.",
                  name, values.size(), cards.size()};
    };
    cards[card] = {common,
                   temperature_limits(value("--tstop", flags.stop_celsius),
                                      value("--tstart", flags.start_celsius), common.thermometer)};
    cards[card].device.memory_bytes = value("--memory", flags.memory);
    cards[card].device.intensity = value("--intensity", flags.intensity).value_or(kFullIntensity);
  }
  return cards;
}

CardSettings strictest_of(const std::vector<CardSettings>& cards) {
  CardSettings strictest = cards.at(0);
  for (const auto& [device, limits] : cards) {
    strictest.device.memory_bytes = std::min(strictest.device.memory_bytes, device.memory_bytes);
    strictest.device.intensity = std::min(strictest.device.intensity, device.intensity);
    if (!limits) continue;
    const TemperatureLimits least = strictest.temperature_limits.value_or(*limits);
    strictest.temperature_limits = {std::min(least.stop, limits->stop),
                                    std::min(least.start, limits->start)};
  }
  return strictest;
}

std::vector<CardSettings> one_for_each(const std::vector<CardSettings>& cards,
                                       std::size_t devices) {
  if (cards.size() == devices) return cards;
  if (cards.size() > 1) {
    throw Error{Fault::usage,
                "--memory, --intensity, --tstop or --tstart has {} values for {} device{}. Give "
                "one for all, or one for each.",
                cards.size(), devices, devices > 1 ? "s" : ""};
  }
  std::vector all(devices, cards.at(0));
  return all;
}

}  // namespace corella
