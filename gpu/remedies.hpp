#pragma once

#include <cstdint>
#include <string_view>

#include "platform/system.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

// What Corella advises when a device fails.
namespace corella::gpu {

inline constexpr std::string_view kForAnUnstableCard =
    "Undo any overclocking, and check the card's power, cooling and driver (dmesg).";

inline constexpr std::string_view kAfterBadAddress =
    "That can mean that a kernel used a bad address, which is a bug in Corella or in the driver "
    "unless the card is unstable. If it also happens at the card's stock clocks, please file a bug "
    "report with the output of `corella report`.";

[[nodiscard]] inline std::string_view for_a_lack_of_memory() {
  return platform::pages_device_memory()
             ? "Stop other programs on this device, or lower --memory. Windows also needs a page "
               "file as large as the memory that is used on all cards together."
             : "Stop other programs on this device, or lower --memory.";
}

[[nodiscard]] inline Error cannot_pin(std::string_view device, std::uint64_t bytes) {
  return {Fault::system,
          "{}: cannot pin {} of host memory. Stop other programs, raise the limit on locked memory "
          "(ulimit -l), or raise --rounds.",
          device, size_text(bytes)};
}

}  // namespace corella::gpu
