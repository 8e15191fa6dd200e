#pragma once

#include "kernels/sources.hpp"

namespace corella::kernels {

// The size of the struct that a kernel declares with SHARED, or 0 if it declares none.
//
// The planner needs this before anything is compiled, so it is read from the struct's text. Members
// are of type u8, u16, u32 or another such struct, and need no padding. An array's length is made
// of numbers and constants, with + * / and no brackets. Every compile checks the result with
// sizeof.
[[nodiscard]] std::uint32_t shared_bytes_of(std::string_view file, std::string_view kernel,
                                            const Constants& constants);

}  // namespace corella::kernels
