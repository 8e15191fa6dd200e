#pragma once

#include <string>

#include "gpu/device.hpp"
#include "gpu/opencl/context.hpp"

// From a kernel's source to a binary, and from that to a program that can be launched.
namespace corella::gpu::opencl {

[[nodiscard]] std::string build_options(const Context& context, const DeviceInfo& info,
                                        bool line_info);

// These two fail with Fault::compile.
[[nodiscard]] Binary compile_program(const Context& context, const KernelSource& source,
                                     const std::string& options);
[[nodiscard]] OwnedProgram load_program(const Context& context, const KernelSource& source,
                                        const std::string& image, const std::string& options);

}  // namespace corella::gpu::opencl
