#include "gpu/opencl/program.hpp"

#include <array>

#include "support/error.hpp"

namespace corella::gpu::opencl {
namespace {

OwnedProgram program_of(const Context& context, const KernelSource& source) {
  const char* text = source.text.c_str();
  return OwnedProgram{create(context.label, loader().clCreateProgramWithSource,
                             context.handle.get(), 1U, &text, nullptr)};
}

OwnedProgram program_of(const Context& context, const std::string& image) {
  const std::size_t size = image.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(image.data());
  return OwnedProgram{create(context.label, loader().clCreateProgramWithBinary,
                             context.handle.get(), 1U, &context.device, &size, &bytes, nullptr)};
}

// Returns the compiler's log.
std::string build(const Context& context, cl_program program, const KernelSource& source,
                  const std::string& options) {
  const auto result =
      loader().clBuildProgram.call(program, 1, &context.device, options.c_str(), nullptr, nullptr);
  if (result == CL_OUT_OF_HOST_MEMORY) check_result(context.label, "clBuildProgram", result);
  std::size_t size = 0;
  check(context.label, loader().clGetProgramBuildInfo, program, context.device,
        cl_program_build_info{CL_PROGRAM_BUILD_LOG}, 0U, nullptr, &size);
  std::string build_log(size, '\0');
  check(context.label, loader().clGetProgramBuildInfo, program, context.device,
        cl_program_build_info{CL_PROGRAM_BUILD_LOG}, size, build_log.data(), nullptr);
  std::erase(build_log, '\0');
  if (result == CL_SUCCESS) return build_log;
  throw Error{Fault::compile,
              "{}: clBuildProgram failed on kernel {} with OpenCL error {}. Update the driver, "
              "and report this log:\n{}",
              context.label,
              source.entry_point,
              result,
              build_log};
}

}  // namespace

std::string build_options(const Context& context, const DeviceInfo& info, bool line_info) {
  // kernels/common/prelude/ reads these macros.
  if (context.is_nvidia) {
    return formatted("-cl-std=CL1.2 -DINLINE_PTX -cl-nv-verbose{}",
                     line_info ? " -nv-line-info" : "");
  }
  if (!info.uses_sub_groups) return "-cl-std=CL1.2";
  const bool is_third = text_property_of(context.device, CL_DEVICE_VERSION).starts_with("OpenCL 3");
  return formatted("-cl-std=CL{}.0 -DSUB_GROUP_THREADS={}", is_third ? 3 : 2,
                   info.sub_group_threads);
}

Binary compile_program(const Context& context, const KernelSource& source,
                       const std::string& options) {
  const auto program = program_of(context, source);
  Binary binary{.log = build(context, program.get(), source, options)};
  std::size_t size = 0;
  check(context.label, loader().clGetProgramInfo, program.get(),
        cl_program_info{CL_PROGRAM_BINARY_SIZES}, sizeof size, &size, nullptr);
  binary.image.resize(size);
  std::array destinations{binary.image.data()};
  check(context.label, loader().clGetProgramInfo, program.get(),
        cl_program_info{CL_PROGRAM_BINARIES}, sizeof destinations, &destinations, nullptr);
  return binary;
}

OwnedProgram load_program(const Context& context, const KernelSource& source,
                          const std::string& image, const std::string& options) {
  // A driver may have no binary to give.
  auto program = image.empty() ? program_of(context, source) : program_of(context, image);
  build(context, program.get(), source, options);
  return program;
}

}  // namespace corella::gpu::opencl
