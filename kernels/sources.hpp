#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace corella::kernels {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
#include "kernels/common/arguments.h"

// The numbers that a kernel is compiled with, by the names that its source has for them.
using Constants = std::vector<std::pair<std::string_view, std::uint32_t>>;

// Throws std::logic_error if there is none of that name.
[[nodiscard]] std::uint32_t value_of(const Constants& constants, std::string_view name);

// A file such as "kernels/rounds/trim.cl", with each file that it includes put in once. It serves
// CUDA and OpenCL alike. Throws std::out_of_range if there is no such file.
[[nodiscard]] std::string source_of(std::string_view file, const Constants& constants = {});

}  // namespace corella::kernels
