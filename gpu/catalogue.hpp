#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "gpu/device.hpp"

namespace corella::gpu {

struct AbsentBackend {
  std::string backend;
  std::string reason;

  [[nodiscard]] std::string text() const { return "No " + backend + ": " + reason; }
};

// The devices of a machine, and the rules by which users name them.
struct Catalogue {
  std::vector<DeviceInfo> devices;  // CUDA's, then OpenCL's with AMD's driver first, then the CPU
  std::vector<AbsentBackend> absent;

  // In PCI order, each card once, on its best back end. A GPU's number is its place here.
  [[nodiscard]] std::vector<DeviceInfo> gpus() const;
  [[nodiscard]] std::optional<unsigned> number_of(const DeviceInfo& device) const;

  // The strongest GPU is the default, and the CPU where there is none. Fails with Fault::no_device.
  [[nodiscard]] DeviceInfo resolve(const DeviceChoice& choice) const;
  // The same, but cuda:N and opencl:N mean that back end's first device at `pci_address`, if it is
  // given. Their numbers change when a card falls off the bus.
  [[nodiscard]] DeviceInfo find_again(const DeviceChoice& choice,
                                      std::string_view pci_address) const;
};

// Loads only the back ends that `choice` can name.
[[nodiscard]] Catalogue survey(const DeviceChoice& choice = {});

// Not for the CPU, which has no Device.
[[nodiscard]] std::unique_ptr<Device> open_device(const DeviceInfo& info);

}  // namespace corella::gpu
