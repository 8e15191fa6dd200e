#pragma once

#include <CL/cl.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/libraries.hpp"
#include "support/library.hpp"

namespace corella::gpu::opencl {

// OpenCL 1.2, through the ICD loader.
struct Loader {
  Library library{
      {platform::opencl_library()},
      "Install your card's OpenCL driver, and on Linux the loader (ocl-icd-libopencl1)."};
  CORELLA_IMPORT(clBuildProgram);
  CORELLA_IMPORT(clCreateBuffer);
  CORELLA_IMPORT(clCreateCommandQueue);
  CORELLA_IMPORT(clCreateContext);
  CORELLA_IMPORT(clCreateKernel);
  CORELLA_IMPORT(clCreateProgramWithBinary);
  CORELLA_IMPORT(clCreateProgramWithSource);
  CORELLA_IMPORT(clEnqueueFillBuffer);
  CORELLA_IMPORT(clEnqueueMapBuffer);
  CORELLA_IMPORT(clEnqueueMarkerWithWaitList);
  CORELLA_IMPORT(clEnqueueNDRangeKernel);
  CORELLA_IMPORT(clEnqueueReadBuffer);
  CORELLA_IMPORT(clEnqueueUnmapMemObject);
  CORELLA_IMPORT(clEnqueueWriteBuffer);
  CORELLA_IMPORT(clFinish);
  CORELLA_IMPORT(clFlush);
  CORELLA_IMPORT(clGetDeviceIDs);
  CORELLA_IMPORT(clGetDeviceInfo);
  CORELLA_IMPORT(clGetEventInfo);
  CORELLA_IMPORT(clGetEventProfilingInfo);
  CORELLA_IMPORT(clGetKernelWorkGroupInfo);
  CORELLA_IMPORT(clGetPlatformIDs);
  CORELLA_IMPORT(clGetPlatformInfo);
  CORELLA_IMPORT(clGetProgramBuildInfo);
  CORELLA_IMPORT(clGetProgramInfo);
  CORELLA_IMPORT(clReleaseCommandQueue);
  CORELLA_IMPORT(clReleaseContext);
  CORELLA_IMPORT(clReleaseEvent);
  CORELLA_IMPORT(clReleaseKernel);
  CORELLA_IMPORT(clReleaseMemObject);
  CORELLA_IMPORT(clReleaseProgram);
  CORELLA_IMPORT(clSetKernelArg);
  CORELLA_IMPORT(clWaitForEvents);
};

[[nodiscard]] const Loader& loader();

// Unless `result` is success, throws an Error that names the subject, the call and the remedy.
void check_result(std::string_view subject, const char* call, cl_int result);

// The subject of an allocation. There CL_OUT_OF_RESOURCES means memory; elsewhere, a device fault.
struct Allocating {
  std::string subject;
};
void check_result(const Allocating& allocating, const char* call, cl_int result);

// The subject of pinning host memory, which no smaller plan on the device would help.
struct Pinning {
  std::string device;
  std::uint64_t bytes;
};
void check_result(const Pinning& pinning, const char* call, cl_int result);

template <class Pointer, class... Args>
void check(const auto& subject, const Function<Pointer>& function, Args... args) {
  check_result(subject, function.name, function.call(args...));
}

// For the calls that return a handle, and their result through a last parameter.
template <class Pointer, class... Args>
[[nodiscard]] auto create(const auto& subject, const Function<Pointer>& function, Args... args) {
  cl_int result = CL_SUCCESS;
  const auto handle = function.call(args..., &result);
  check_result(subject, function.name, result);
  return handle;
}

[[nodiscard]] bool has_platform(std::string_view name);
[[nodiscard]] cl_platform_id platform_of(cl_device_id device);
[[nodiscard]] bool is_of_platform(cl_device_id device, std::string_view name);

// Of all platforms; opencl:N is the Nth.
[[nodiscard]] std::vector<cl_device_id> all_devices();

template <class T>
[[nodiscard]] T property_of(cl_device_id device, cl_device_info property) {
  T value{};
  check("OpenCL", loader().clGetDeviceInfo, device, property, sizeof value, &value, nullptr);
  return value;
}

// For a question that not every driver knows.
template <class T>
[[nodiscard]] std::optional<T> answer_of(cl_device_id device, cl_device_info property) {
  T value{};
  const auto result =
      loader().clGetDeviceInfo.call(device, property, sizeof value, &value, nullptr);
  return result == CL_SUCCESS ? std::optional{value} : std::nullopt;
}

[[nodiscard]] std::string text_property_of(cl_device_id device, cl_device_info property);
[[nodiscard]] bool has_extension(cl_device_id device, std::string_view extension);

}  // namespace corella::gpu::opencl
