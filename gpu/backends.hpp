#pragma once

#include <memory>
#include <vector>

#include "gpu/device.hpp"

// Listing fails with Fault::no_device and the reason when a back end cannot be used at all.
namespace corella::gpu {

namespace cuda {
[[nodiscard]] std::vector<DeviceInfo> list_devices();
[[nodiscard]] std::unique_ptr<Device> open_device(const DeviceInfo& info);
}  // namespace cuda

namespace opencl {
[[nodiscard]] std::vector<DeviceInfo> list_devices();
[[nodiscard]] std::unique_ptr<Device> open_device(const DeviceInfo& info);
}  // namespace opencl

}  // namespace corella::gpu
