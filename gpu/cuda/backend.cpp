#include <array>
#include <utility>

#include "gpu/backends.hpp"
#include "gpu/cuda/api.hpp"
#include "gpu/cuda/kernel_supply.hpp"
#include "gpu/pci.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/log.hpp"

namespace corella::gpu::cuda {
namespace {

DeviceInfo describe(unsigned ordinal) {
  const CUdevice device = device_at(ordinal);
  const auto subject = formatted("cuda:{}", ordinal);
  std::array<char, 256> name{};
  std::size_t memory = 0;
  check(subject, driver().cuDeviceGetName, name.data(), static_cast<int>(name.size()), device);
  check(subject, driver().cuDeviceTotalMem, &memory, device);
  const auto attribute = [&](CUdevice_attribute which) { return attribute_of(device, which); };
  return {
      .id = {DeviceChoice::Kind::cuda, ordinal},
      .name = name.data(),
      .vendor = Vendor::nvidia,
      .driver = formatted("CUDA {}.{}", driver_version() / 1000, driver_version() % 1000 / 10),
      .architecture = formatted("sm_{}", architecture_of(device)),
      .pci_address = PciAddress{attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID),
                                attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID),
                                attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID)}
                         .text(),
      .is_gpu = true,
      // A driver limits a kernel's time for the sake of a display.
      .may_serve_desktop = platform::pages_device_memory() ||
                           attribute(CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT) != 0,
      .memory_bytes = memory,
      .max_allocation_bytes = memory,
      .shared_memory_bytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
      .max_group_threads = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
      .multiprocessor = multiprocessor_of(device),
      .multiprocessors = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
      .clock_mhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
      // In kHz and bits, with two transfers in a cycle.
      .bytes_per_second = 2e3 * attribute(CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE) *
                          attribute(CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH) / 8,
      .cache_bytes = attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
  };
}

}  // namespace

std::vector<DeviceInfo> list_devices() {
  int count = 0;
  check("CUDA", driver().cuInit, 0U);
  check("CUDA", driver().cuDeviceGetCount, &count);
  std::vector<DeviceInfo> devices;
  devices.reserve(static_cast<std::size_t>(count));
  for (unsigned ordinal = 0; std::cmp_less(ordinal, count); ++ordinal) {
    const DeviceInfo card = describe(ordinal);
    try {
      const KernelSupply supply{card, driver_version()};
      devices.push_back(card);
    } catch (const Error& error) {
      const bool none_is_left = devices.empty() && std::cmp_equal(ordinal + 1, count);
      if (none_is_left) throw;
      log::warning("Leaving {} to OpenCL: {}", label_of(card), error.what());
    }
  }
  return devices;
}

}  // namespace corella::gpu::cuda
