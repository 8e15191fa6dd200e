#include "gpu/catalogue.hpp"

#include <algorithm>
#include <thread>
#include <tuple>

#include "gpu/backends.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::gpu {
namespace {

using Kind = DeviceChoice::Kind;

DeviceInfo this_cpu() {
  const std::uint64_t memory = platform::memory_bytes();
  return {.id = {Kind::cpu},
          .name = "CPU",
          .shares_host_memory = true,
          .memory_bytes = memory,
          .max_allocation_bytes = memory,
          .multiprocessors = std::thread::hardware_concurrency()};
}

bool same_card(const DeviceInfo& a, const DeviceInfo& b) {
  return a.id == b.id || (!a.pci_address.empty() && a.pci_address == b.pci_address);
}

auto strength_of(const DeviceInfo& device) {
  return std::tuple{!device.shares_host_memory,
                    std::uint64_t{device.multiprocessors} * device.clock_mhz, device.memory_bytes};
}

std::string reasons_for(const std::vector<AbsentBackend>& absent) {
  std::string reasons;
  for (const auto& backend : absent) reasons += " " + backend.text();
  return reasons;
}

}  // namespace

std::vector<DeviceInfo> Catalogue::gpus() const {
  std::vector<DeviceInfo> cards;
  for (const auto& device : devices) {
    const auto is_this = [&](const DeviceInfo& card) { return same_card(card, device); };
    if (device.is_gpu && std::ranges::none_of(cards, is_this)) cards.push_back(device);
  }
  std::ranges::sort(cards, {}, [](const DeviceInfo& card) {
    return std::tuple{card.pci_address.empty(), card.pci_address, card.id.number};
  });
  return cards;
}

std::optional<unsigned> Catalogue::number_of(const DeviceInfo& device) const {
  const auto cards = gpus();
  for (unsigned number = 0; number < cards.size(); ++number) {
    if (same_card(cards[number], device)) return number;
  }
  return std::nullopt;
}

DeviceInfo Catalogue::resolve(const DeviceChoice& choice) const {
  const auto cards = gpus();
  if (choice.kind == Kind::strongest) {
    return cards.empty() ? resolve({Kind::cpu}) : *std::ranges::max_element(cards, {}, strength_of);
  }
  if (choice.kind == Kind::numbered_gpu && choice.number < cards.size())
    return cards[choice.number];
  std::vector<std::string> addresses;
  std::ranges::transform(cards, std::back_inserter(addresses), &DeviceInfo::pci_address);
  if (const auto card = find_slot(choice.slot, addresses)) return cards[*card];
  const auto named = std::ranges::find(devices, choice, &DeviceInfo::id);
  if (named != devices.end()) return *named;

  throw Error{Fault::no_device, "there is no device {}; `corella devices` lists those there are.{}",
              to_string(choice), reasons_for(absent)};
}

DeviceInfo Catalogue::find_again(const DeviceChoice& choice, std::string_view pci_address) const {
  if (pci_address.empty() || (choice.kind != Kind::cuda && choice.kind != Kind::opencl))
    return resolve(choice);
  for (const auto& device : devices) {
    if (device.id.kind == choice.kind && device.pci_address == pci_address) return device;
  }
  throw Error{Fault::no_device,
              "the card at {} has gone. Check its power and its riser, and reboot.{}", pci_address,
              reasons_for(absent)};
}

Catalogue survey(const DeviceChoice& choice) {
  Catalogue catalogue;
  const auto add = [&](Kind kind, const char* backend, auto list_devices) {
    if (choice.kind != kind && choice.kind != Kind::strongest &&
        choice.kind != Kind::numbered_gpu && choice.kind != Kind::pci_slot) {
      return;
    }
    try {
      std::ranges::move(list_devices(), std::back_inserter(catalogue.devices));
    } catch (const Error& error) {
      catalogue.absent.push_back({backend, error.what()});
    }
  };
  add(Kind::cuda, "cuda", cuda::list_devices);
  add(Kind::opencl, "opencl", opencl::list_devices);
  catalogue.devices.push_back(this_cpu());
  return catalogue;
}

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return info.id.kind == Kind::cuda ? cuda::open_device(info) : opencl::open_device(info);
}

}  // namespace corella::gpu
