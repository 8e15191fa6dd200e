#include "console/device_list.hpp"

#include "console/output.hpp"
#include "gpu/catalogue.hpp"
#include "gpu/imitation.hpp"
#include "support/json.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

struct Prospect {
  std::optional<std::uint64_t> free_bytes;
  std::optional<std::uint64_t> plan_bytes;
  std::string plan;  // or why there is none
};

// What the device would do now, without compiling or allocating anything.
Prospect prospect_of(const gpu::DeviceInfo& device, const TrimmerOptions& options) {
  Prospect prospect;
  try {
    const auto info = gpu::imitating(device, options.imitated);
    if (info.id.kind == DeviceChoice::Kind::cpu) {
      const auto trimmer = open_trimmer(info, options);
      return {.plan_bytes = trimmer->memory_bytes(), .plan = trimmer->description()};
    }
    const auto opened = gpu::open_device(info);
    prospect.free_bytes = opened->free_bytes();
    const Plan plan = plan_for(*opened, limits_of(info, *prospect.free_bytes, options), options);
    prospect.plan_bytes = plan.memory_bytes();
    prospect.plan = plan.description() + (info.imitates ? ", imitating " + info.architecture : "");
  } catch (const Error& error) {
    prospect.plan = error.what();
  }
  return prospect;
}

void print_catalogue_json(const gpu::Catalogue& catalogue, const TrimmerOptions& options) {
  Json report{
      {"puzzle", name_of(options.puzzle)}, {"devices", Json::array()}, {"absent", Json::array()}};
  for (const auto& device : catalogue.devices) {
    const auto prospect = prospect_of(device, options);
    report["devices"].push_back({{"id", to_string(device.id)},
                                 {"name", device.name},
                                 {"memory_bytes", device.memory_bytes},
                                 {"free_bytes", or_null(prospect.free_bytes)},
                                 {"gpu", or_null(catalogue.number_of(device))},
                                 {"pci_address", device.pci_address},
                                 {"driver", device.driver},
                                 {"architecture", device.architecture},
                                 {"multiprocessors", device.multiprocessors},
                                 {"shared_memory_bytes", device.shared_memory_bytes},
                                 {"max_allocation_bytes", device.max_allocation_bytes},
                                 {"plan", prospect.plan},
                                 {"plan_bytes", or_null(prospect.plan_bytes)}});
  }
  for (const auto& [backend, reason] : catalogue.absent) {
    report["absent"].push_back({{"backend", backend}, {"reason", reason}});
  }
  print_line(json_text(report));
}

void print_catalogue_text(const gpu::Catalogue& catalogue, const TrimmerOptions& options) {
  const auto chosen = catalogue.resolve({}).id;
  print("{:<4} {:<9} {:>10}  {}", "GPU", "Device", "Memory", "Name");
  for (const auto& device : catalogue.devices) {
    const auto number = catalogue.number_of(device);
    const auto details = split(
        formatted("{}\n{}\n{}\n{}\n{}", device.name, device.architecture, device.pci_address,
                  device.is_gpu ? device.driver : "", device.id == chosen ? "the default" : ""),
        "\n");
    print("{:<4} {:<9} {:>10}  {}", number ? std::to_string(*number) : "-", to_string(device.id),
          size_text(device.memory_bytes), printable(join(details, ", ")));
    print("{:<26} {}: {}", "", name_of(options.puzzle), prospect_of(device, options).plan);
  }
  for (const auto& backend : catalogue.absent) print_line(backend.text());
}

}  // namespace

void print_cards(const std::vector<TrimmerOptions>& workloads) {
  constexpr std::array kVendors{"other", "NVIDIA Corporation", "Advanced Micro Devices (AMD)",
                                "Intel"};
  const auto catalogue = gpu::survey();
  const auto cards = catalogue.gpus();
  const auto on_cuda = std::ranges::count(cards, DeviceChoice::Kind::cuda,
                                          [](const auto& card) { return card.id.kind; });
  print("Number of Cuda supported GPUs: {}\nNumber of OpenCL supported GPUs: {}", on_cuda,
        std::ssize(cards) - on_cuda);
  for (std::size_t number = 0; number < cards.size(); ++number) {
    const gpu::DeviceInfo& card = cards[number];
    print(
        "Device {}:\n    Name:    {}\n    Address: {}\n    Vendor:  {}\n    Drivers: {}\n    "
        "Memory:  {} MByte",
        number, printable(card.name), card.pci_address,
        kVendors.at(static_cast<std::size_t>(card.vendor)), to_string(card.id),
        card.memory_bytes >> 20);
    for (const TrimmerOptions& options : workloads) {
      const auto prospect = prospect_of(card, options);
      print("    {:<8} {}", name_of(options.puzzle) + ':',
            prospect.plan_bytes ? "fits, in " + size_text(*prospect.plan_bytes)
                                : "does not fit. " + printable(prospect.plan));
    }
  }
  if (!cards.empty()) return;
  for (const auto& backend : catalogue.absent) print_line(backend.text());
}

void print_devices(const TrimmerOptions& options, bool json) {
  (json ? print_catalogue_json : print_catalogue_text)(gpu::survey(), options);
}

}  // namespace corella
