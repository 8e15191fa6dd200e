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
  throw Error{Fault::usage,
              "\"{}\" is not a device. Give a GPU's number, cuda:N, opencl:N or cpu; "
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

std::string to_string(const DeviceChoice& choice) {
  for (const auto& [kind, prefix] : kPrefixes) {
    if (kind == choice.kind) return formatted("{}{}", prefix, choice.number);
  }
  return choice.kind == Kind::cpu ? "cpu" : "auto";
}

}  // namespace corella
