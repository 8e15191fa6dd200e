#include <CL/cl_ext.h>

#include <algorithm>

#include "gpu/backends.hpp"
#include "gpu/opencl/amd.hpp"
#include "gpu/opencl/api.hpp"
#include "gpu/pci.hpp"
#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella::gpu::opencl {
namespace {

std::string pci_address_of(cl_device_id device) {
  if (has_extension(device, "cl_khr_pci_bus_info")) {
    const auto pci = property_of<cl_device_pci_bus_info_khr>(device, CL_DEVICE_PCI_BUS_INFO_KHR);
    return PciAddress{pci.pci_domain, pci.pci_bus, pci.pci_device, pci.pci_function}.text();
  }
  return has_amd_driver(device) ? amd_pci_address_of(device) : "";
}

Vendor vendor_of(cl_device_id device) {
  switch (property_of<cl_uint>(device, CL_DEVICE_VENDOR_ID)) {
    case 0x10de:
      return Vendor::nvidia;
    case 0x1002:
      return Vendor::amd;
    case 0x8086:
      return Vendor::intel;
    default:
      return Vendor::other;
  }
}

// Since OpenCL 2.1 they are no extension, and since 3.0 a device may lack them again.
bool has_sub_groups(cl_device_id device) {
  constexpr cl_device_info kMostSubGroups = 0x105c;  // CL_DEVICE_MAX_NUM_SUB_GROUPS
  return has_extension(device, "cl_khr_subgroups") ||
         answer_of<cl_uint>(device, kMostSubGroups) > 0U;
}

void require_usable(cl_device_id device, unsigned number) {
  const auto require = [&](bool met, const char* lack) {
    if (met) return;
    throw Error{Fault::no_device, "opencl:{} ({}) {}. Update or remove its driver.", number,
                text_property_of(device, CL_DEVICE_NAME), lack};
  };
  const auto language = text_property_of(device, CL_DEVICE_OPENCL_C_VERSION);
  require(!language.starts_with("OpenCL C 1.0") && !language.starts_with("OpenCL C 1.1"),
          "lacks OpenCL 1.2");
  require(property_of<cl_bool>(device, CL_DEVICE_AVAILABLE) != 0, "is not available");
  require(property_of<cl_bool>(device, CL_DEVICE_COMPILER_AVAILABLE) != 0, "has no compiler");
  require(property_of<cl_bool>(device, CL_DEVICE_ENDIAN_LITTLE) != 0, "is big-endian");
}

DeviceInfo describe(cl_device_id device, unsigned number) {
  require_usable(device, number);
  const auto type = property_of<cl_device_type>(device, CL_DEVICE_TYPE);
  // Simulators claim every type. Windows' layer over Direct3D lists each card a second time, with
  // no address by which to know it.
  const bool is_gpu = (type & CL_DEVICE_TYPE_GPU) != 0 && (type & CL_DEVICE_TYPE_CPU) == 0 &&
                      !is_of_platform(device, "OpenCLOn12");
  DeviceInfo info{
      .id = {DeviceChoice::Kind::opencl, number},
      .name = text_property_of(device, CL_DEVICE_NAME),
      .vendor = is_gpu ? vendor_of(device) : Vendor::other,
      .driver = formatted("{}, driver {}", text_property_of(device, CL_DEVICE_VERSION),
                          text_property_of(device, CL_DRIVER_VERSION)),
      .pci_address = is_gpu ? pci_address_of(device) : "",
      .is_gpu = is_gpu,
      .shares_host_memory =
          !is_gpu || property_of<cl_bool>(device, CL_DEVICE_HOST_UNIFIED_MEMORY) != 0,
      .memory_bytes = property_of<cl_ulong>(device, CL_DEVICE_GLOBAL_MEM_SIZE),
      .max_allocation_bytes = property_of<cl_ulong>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
      .shared_memory_bytes =
          static_cast<std::uint32_t>(property_of<cl_ulong>(device, CL_DEVICE_LOCAL_MEM_SIZE)),
      .max_group_threads = static_cast<std::uint32_t>(
          property_of<std::size_t>(device, CL_DEVICE_MAX_WORK_GROUP_SIZE)),
      // A CPU's sub-groups gain nothing, and AMD's own compilers have builtins for their waves.
      .uses_sub_groups = is_gpu && has_sub_groups(device) && !has_amd_driver(device),
      .multiprocessors = property_of<cl_uint>(device, CL_DEVICE_MAX_COMPUTE_UNITS),
      .clock_mhz = property_of<cl_uint>(device, CL_DEVICE_MAX_CLOCK_FREQUENCY),
  };
  if (is_gpu && has_amd_driver(device)) ask_amd_driver(device, info);
  // Intel counts execution units, and eight of those do the work of one multiprocessor.
  if (is_gpu && info.vendor == Vendor::intel)
    info.multiprocessors = std::max(1U, info.multiprocessors / 8);
  info.may_serve_desktop =
      is_gpu && (platform::pages_device_memory() || has_lit_display(info.pci_address));
  return info;
}

constexpr std::string_view kRusticlHint =
    "Mesa's rusticl lists no card unless RUSTICL_ENABLE names its driver: for an AMD card, set "
    "RUSTICL_ENABLE=radeonsi.";

}  // namespace

std::vector<DeviceInfo> list_devices() {
  std::vector<DeviceInfo> devices;
  std::vector<std::string> unusable;
  for (unsigned number = 0; auto* const device : all_devices()) {
    try {
      devices.push_back(describe(device, number++));
    } catch (const Error& error) {
      unusable.emplace_back(error.what());
    }
  }
  // A Radeon that Mesa lists too is better off with AMD's driver.
  std::ranges::sort(devices, {}, [](const DeviceInfo& info) {
    return std::pair{info.code_name.empty(), info.id.number};
  });
  if (devices.empty() && !unusable.empty())
    throw Error{Fault::no_device, "{}", join(unusable, " ")};
  for (const auto& reason : unusable) log::warning("Leaving a device out: {}", reason);
  const bool may_hide_a_card =
      std::ranges::none_of(devices, &DeviceInfo::is_gpu) && has_platform("rusticl");
  if (devices.empty()) {
    throw Error{Fault::no_device,
                "no OpenCL driver finds a device. {}Check that this user may open the card (groups "
                "video and render).",
                may_hide_a_card ? formatted("{} ", kRusticlHint) : ""};
  }
  if (may_hide_a_card) log::warning("{}", kRusticlHint);
  return devices;
}

}  // namespace corella::gpu::opencl
