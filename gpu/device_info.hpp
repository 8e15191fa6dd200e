#pragma once

#include <cstdint>
#include <string>

#include "config/device_choice.hpp"

namespace corella::gpu {

// What one multiprocessor holds at once. OpenCL does not say.
struct Multiprocessor {
  std::uint32_t threads = 2048;
  std::uint32_t groups = 0;
  std::uint32_t shared_bytes = 0;
  std::uint32_t reserved_bytes = 0;  // of those, which the driver takes for each group
};

enum class Vendor : std::uint8_t { other, nvidia, amd, intel };

struct DeviceInfo {
  DeviceChoice id;  // cuda:N, opencl:N or cpu
  std::string name;
  std::string code_name;  // what the driver calls it, if not `name`: "gfx906:sramecc+:xnack-"
  Vendor vendor = Vendor::other;
  std::string driver;
  std::string architecture;  // "sm_90" under CUDA, and "gfx906" under AMD's drivers
  std::string pci_address;   // "0000:01:00.0", or empty where the driver does not say
  bool is_gpu = false;
  bool may_serve_desktop = false;
  bool shares_host_memory = false;  // as an integrated GPU does
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint32_t shared_memory_bytes = 0;  // the most that one group can have
  std::uint32_t max_group_threads = 0;
  bool uses_sub_groups = false;         // of OpenCL, as its warps
  std::uint32_t sub_group_threads = 0;  // only tests set it; 0 leaves it to the driver
  Multiprocessor multiprocessor;
  std::uint32_t multiprocessors = 0;
  std::uint32_t clock_mhz = 0;
  double bytes_per_second = 0;    // of its memory at most, or 0 where the driver does not say
  std::uint32_t cache_bytes = 0;  // of its L2 cache, likewise
  bool imitates = false;          // so that the limits above are another card's
};

// "cuda:0 (NVIDIA H100)"
[[nodiscard]] inline std::string label_of(const DeviceInfo& info) {
  return to_string(info.id) + " (" + info.name + ")";
}

}  // namespace corella::gpu
