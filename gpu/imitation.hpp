#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "gpu/device_info.hpp"

// A larger card can stand in for a GeForce card, to show how a plan fares within its limits.
namespace corella::gpu {

// "sm_89", however it is typed. Throws a usage Error unless that architecture can be imitated.
[[nodiscard]] std::string parse_imitation(std::string_view text);

// The device with the limits of `architecture`, or as it is if that is empty. The CPU has no such
// limits, and stays as it is too. Throws a usage Error if the device falls short of them.
[[nodiscard]] DeviceInfo imitating(DeviceInfo device, std::string_view architecture);

// The shared memory to launch a kernel with on `real`, so that no more of its groups run at once
// than would on `imitated`.
[[nodiscard]] std::uint32_t padded_shared_bytes(std::uint32_t threads, std::uint32_t shared_bytes,
                                                const Multiprocessor& imitated,
                                                const Multiprocessor& real);

}  // namespace corella::gpu
