#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace corella::kernels {

using u32 = std::uint32_t;
using u64 = std::uint64_t;
#include "kernels/arguments.h"

// The whole source of one kernel, for CUDA and OpenCL alike, less the plan's definitions.
// Throws std::out_of_range for a name that is no kernel.
[[nodiscard]] std::string source_of(std::string_view kernel);

}  // namespace corella::kernels
