#include "gpu/opencl/amd.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>

#include "gpu/opencl/api.hpp"
#include "gpu/pci.hpp"

namespace corella::gpu::opencl {
namespace {

constexpr cl_uint kFirstRdna = 10;

// cl_device_topology_amd, which Khronos's header lacks, ends in bus, device and function.
PciAddress place_of(cl_device_id device) {
  const auto topology = property_of<std::array<cl_uchar, 24>>(device, CL_DEVICE_TOPOLOGY_AMD);
  return {.bus = topology[21], .slot = topology[22], .function = topology[23]};
}

}  // namespace

bool has_amd_driver(cl_device_id device) {
  return has_extension(device, "cl_amd_device_attribute_query");
}

void ask_amd_driver(cl_device_id device, DeviceInfo& info) {
  info.code_name = info.name;
  info.architecture = info.name.substr(0, info.name.find(':'));
  if (auto board = text_property_of(device, CL_DEVICE_BOARD_NAME_AMD); !board.empty()) {
    info.name = std::move(board);
  }
  // Drivers that do not know this question still answer the standard one truly.
  if (const auto most = answer_of<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD)) {
    info.max_group_threads = static_cast<std::uint32_t>(*most);
  }
  // RDNA's compute units come in pairs, and the driver counts those.
  if (answer_of<cl_uint>(device, CL_DEVICE_GFXIP_MAJOR_AMD) >= kFirstRdna)
    info.multiprocessors *= 2;
}

std::string amd_pci_address_of(cl_device_id device) {
  const auto all = all_devices();
  const auto earlier = std::count_if(all.begin(), std::ranges::find(all, device), [&](auto* other) {
    return platform_of(other) == platform_of(device) &&
           answer_of<std::array<cl_uchar, 24>>(other, CL_DEVICE_TOPOLOGY_AMD) &&
           place_of(other) == place_of(device);
  });
  return with_amd_domain(place_of(device), static_cast<unsigned>(earlier)).text();
}

}  // namespace corella::gpu::opencl
