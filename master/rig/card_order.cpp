#include "master/rig/card_order.hpp"

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/log.hpp"

namespace corella {

bool may_have_shifted(const MiningSettings& settings, const std::vector<SelectedDevice>& devices,
                      const std::filesystem::path& folder) {
  using Kind = DeviceChoice::Kind;
  const bool goes_by_numbers =
      settings.devices.empty() ||
      std::ranges::any_of(settings.devices, [](const DeviceChoice& choice) {
        return choice.kind != Kind::pci_slot && choice.kind != Kind::cpu;
      });
  std::vector<std::string> lists;
  for (const auto& [device, limits] : settings.cards) {
    const auto [stop, start] = limits.value_or(TemperatureLimits{});
    lists.push_back(
        formatted("{} {} {} {}", device.memory_bytes.value_or(0), device.intensity, stop, start));
  }
  if (!goes_by_numbers || std::ranges::count(lists, lists.at(0)) == std::ssize(lists)) return false;

  std::string addresses;
  for (const auto& [device, absence] : devices) {
    if (!absence.empty()) return true;
    addresses += device.pci_address.value_or("") + '\n';
  }
  if (folder.empty()) return false;
  for (const DeviceChoice& choice : settings.devices) lists.push_back(to_string(choice));
  const auto file = folder / "cards" / to_hex(blake2b(join(lists, ",")));
  if (const auto first = read_file(file)) return first != addresses;
  if (devices.size() != settings.cards.size()) return false;  // it never fitted, and is refused
  try {
    replace_file(file, addresses);
  } catch (const Error& error) {
    log::warning("{}", error.what());
  }
  return false;
}

}  // namespace corella
