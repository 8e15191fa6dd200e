#include "master/rig/device_selection.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "support/error.hpp"
#include "support/log.hpp"

namespace corella {
namespace {

using Kind = DeviceChoice::Kind;

const protocol::Device* find_device(const DeviceChoice& choice, const protocol::Devices& listed) {
  std::vector<std::string> addresses;
  for (const auto& device : listed.devices) {
    if (device.id == to_string(choice) ||
        (choice.kind == Kind::numbered_gpu && std::cmp_equal(device.gpu, choice.number)))
      return &device;
    addresses.push_back(device.pci_address.value_or(""));
  }
  const auto index = find_slot(choice.slot, addresses);
  return index ? &listed.devices[*index] : nullptr;
}

bool is_wanted(const protocol::Device& card, const MiningSettings& settings) {
  return (settings.vendor.empty() || card.vendor == settings.vendor) &&
         (card.id.starts_with("cuda") ? settings.uses_cuda : settings.uses_opencl);
}

std::vector<DeviceChoice> all_gpus(const protocol::Devices& listed) {
  std::set<int> numbers;
  for (const auto& device : listed.devices) {
    if (device.gpu >= 0) numbers.insert(device.gpu);
  }
  std::vector<DeviceChoice> choices;
  choices.reserve(numbers.size());
  for (const int number : numbers)
    choices.push_back({Kind::numbered_gpu, static_cast<unsigned>(number)});
  return choices;
}

// Beside a card, one would earn next to nothing, if it ran at all.
void leave_out_integrated(std::vector<DeviceChoice>& gpus, const protocol::Devices& listed) {
  const auto is_integrated = [&](const DeviceChoice& gpu) {
    return find_device(gpu, listed)->integrated == true;
  };
  if (std::ranges::all_of(gpus, is_integrated)) return;
  for (const DeviceChoice& gpu : gpus) {
    if (is_integrated(gpu))
      log::info("GPU {} is integrated, and is left out. Name it in --devices to use it.",
                gpu.number);
  }
  std::erase_if(gpus, is_integrated);
}

std::vector<DeviceChoice> choices_of(const MiningSettings& settings,
                                     const protocol::Devices& listed) {
  const bool takes_all = settings.devices.empty() || settings.devices[0] == DeviceChoice{};
  const auto gpus = all_gpus(listed);
  auto choices = takes_all ? gpus : settings.devices;
  const auto left_out = std::erase_if(choices, [&](const DeviceChoice& choice) {
    const protocol::Device* const card = find_device(choice, listed);
    return card != nullptr && card->id != to_string(choice) && !is_wanted(*card, settings);
  });
  if (takes_all) leave_out_integrated(choices, listed);
  // A list with a value for each card shows how many there should be. One that could also be meant
  // for the GPUs that are left out shows nothing, and is refused later.
  if (takes_all && !choices.empty() && settings.cards.size() > gpus.size()) {
    for (unsigned last = gpus.back().number; choices.size() < settings.cards.size();)
      choices.push_back({Kind::numbered_gpu, ++last});
  }
  if (!choices.empty()) return choices;
  if (left_out > 0) {
    throw Error{Fault::no_device,
                "--devices, --cuda and --opencl leave no GPU to mine on. `corella devices` lists "
                "those there are."};
  }
  if (settings.cpu_fallback) return {{Kind::cpu}};
  throw Error{Fault::no_device, "no GPU was found. To try Corella without one, use --demo. {}",
              join(listed.absent, " ")};
}

}  // namespace

std::vector<SelectedDevice> select_devices(const MiningSettings& settings,
                                           const protocol::Devices& listed) {
  std::vector<SelectedDevice> selected;
  std::set<int> cards;
  for (const auto& choice : choices_of(settings, listed)) {
    const protocol::Device* const device = find_device(choice, listed);
    if (device == nullptr) {
      selected.push_back(
          {{.id = to_string(choice)},
           formatted("there is no device {}; `corella devices` lists those there are.",
                     to_string(choice))});
      continue;
    }
    if (device->gpu >= 0 && !cards.insert(device->gpu).second) {
      throw Error{Fault::usage, "--devices names GPU {} twice. One worker keeps a card busy.",
                  device->gpu};
    }
    selected.push_back({*device});
  }
  if (std::ranges::count(selected, "", &SelectedDevice::absence) == 0)
    throw Error{Fault::no_device, "{} {}", selected.front().absence, join(listed.absent, " ")};
  return selected;
}

}  // namespace corella
