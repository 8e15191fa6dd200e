#include "config/device_choice.hpp"

#include <algorithm>
#include <array>

#include "config/values.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

using Kind = DeviceChoice::Kind;

constexpr std::uint64_t kMostDevices = 256;
constexpr std::array<std::pair<Kind, std::string_view>, 3> kPrefixes{
    {{Kind::cuda, "cuda:"}, {Kind::opencl, "opencl:"}, {Kind::numbered_gpu, ""}}};

// Its domain, bus and slot. The domain is 0 unless given, and a function is passed over.
std::optional<std::array<std::uint64_t, 3>> place_of(std::string_view address, int base) {
  auto parts = split(address.substr(0, address.find('.')), ":");
  if (parts.size() == 2) parts.insert(parts.begin(), "0");
  std::array<std::uint64_t, 3> place{};
  if (parts.size() != place.size()) return std::nullopt;
  for (std::size_t part = 0; part < place.size(); ++part) {
    const auto number = to_integer(parts[part], base);
    if (!number) return std::nullopt;
    place.at(part) = *number;
  }
  return place;
}

}  // namespace

DeviceChoice parse_device(std::string_view text) {
  const auto name = lower_case(trimmed(text));
  if (name == "auto") return {};
  if (name == "cpu") return {Kind::cpu};
  for (const auto& [kind, prefix] : kPrefixes) {
    if (!name.starts_with(prefix)) continue;
    const auto number = to_integer(trimmed(std::string_view{name}.substr(prefix.size())));
    if (number && *number < kMostDevices) return {kind, static_cast<unsigned>(*number)};
  }
  if (place_of(name, 16)) return {.kind = Kind::pci_slot, .slot = name};
  throw Error{Fault::usage,
              "\"{}\" is not a device. Give a GPU's number, its BUS:SLOT, cuda:N, opencl:N or cpu; "
              "`corella devices` lists them.",
              text};
}

std::vector<DeviceChoice> parse_devices(std::string_view text) {
  if (lower_case(trimmed(text)) == "all") return {};
  std::vector<DeviceChoice> choices;
  for (const auto& name : split(text, ", \t")) choices.push_back(parse_device(name));
  if (choices.size() > 1 && std::ranges::count(choices, DeviceChoice{}) > 0) {
    throw Error{Fault::usage, "--devices: auto stands alone. Name each device, or say all."};
  }
  if (choices.empty() || choices.size() > kMostDevices) {
    throw Error{Fault::usage, "--devices: name 1 to {} devices, such as 0,2, or say all.",
                kMostDevices};
  }
  return choices;
}

std::optional<std::size_t> find_slot(std::string_view slot,
                                     std::span<const std::string> addresses) {
  const auto read_in = [&](int base) -> std::optional<std::size_t> {
    const auto wanted = place_of(slot, base);
    const auto found = std::ranges::find(addresses, wanted,
                                         [](const auto& address) { return place_of(address, 16); });
    if (!wanted || found == addresses.end()) return std::nullopt;
    return found - addresses.begin();
  };
  const bool is_whole =
      std::ranges::count(slot, ':') > 1 || slot.find('.') != std::string_view::npos;
  const auto in_hex = read_in(16);
  const auto in_decimal = is_whole ? std::nullopt : read_in(10);
  if (!in_hex || !in_decimal || in_hex == in_decimal) return in_hex ? in_hex : in_decimal;
  throw Error{Fault::usage,
              "the bus of {} is ambiguous: it names one card in hex, and another in decimal. Write "
              "{} or {}.",
              slot, addresses[*in_hex], addresses[*in_decimal]};
}

std::string to_string(const DeviceChoice& choice) {
  if (choice.kind == Kind::pci_slot) return choice.slot;
  for (const auto& [kind, prefix] : kPrefixes) {
    if (kind == choice.kind) return formatted("{}{}", prefix, choice.number);
  }
  return choice.kind == Kind::cpu ? "cpu" : "auto";
}

}  // namespace corella
