#include "gpu/opencl/api.hpp"

#include <CL/cl_ext.h>

#include <algorithm>
#include <array>
#include <bit>

#include "gpu/remedies.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::gpu::opencl {

namespace {

constexpr cl_int kNvidiaBadAddress = -9999;

std::vector<cl_platform_id> all_platforms() {
  cl_uint count = 0;
  check("OpenCL", loader().clGetPlatformIDs, 0U, nullptr, &count);
  std::vector<cl_platform_id> platforms(count);
  if (count > 0) check("OpenCL", loader().clGetPlatformIDs, count, platforms.data(), nullptr);
  return platforms;
}

Error out_of_memory(std::string_view subject, const char* call, cl_int result) {
  return {Fault::out_of_memory,
          "{}: {} ran out of memory (OpenCL error {}). {}",
          subject,
          call,
          result,
          for_a_lack_of_memory()};
}

std::string platform_name_of(cl_platform_id platform) {
  std::array<char, 256> text{};  // which stays empty if the driver does not answer
  loader().clGetPlatformInfo.call(platform, CL_PLATFORM_NAME, text.size() - 1, text.data(),
                                  nullptr);
  return text.data();
}

}  // namespace

const Loader& loader() {
  static const Loader instance;
  return instance;
}

void check_result(std::string_view subject, const char* call, cl_int result) {
  switch (result) {
    case CL_SUCCESS:
      return;
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
    case CL_OUT_OF_HOST_MEMORY:
      throw out_of_memory(subject, call, result);
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      throw Error{Fault::compile,
                  "{}: the driver refuses so many threads in a group (OpenCL error {}). Ask for "
                  "fewer, as in --tuning tail_threads=256.",
                  subject, result};
    case CL_INVALID_BINARY:
      throw Error{Fault::compile,
                  "{}: the driver refuses a kernel that it compiled. Update the driver.", subject};
    case CL_PLATFORM_NOT_FOUND_KHR:
      throw Error{Fault::no_device, "no OpenCL driver is installed. Install your card's."};
    // OpenCL has no code for a kernel's bad address. These are what drivers report one with.
    case kNvidiaBadAddress:
    case CL_OUT_OF_RESOURCES:
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      throw Error{Fault::device,   "{}: {} failed with OpenCL error {}. {}", subject, call, result,
                  kAfterBadAddress};
    default:
      throw Error{Fault::device, "{}: {} failed with OpenCL error {}. {}",
                  subject,       call,
                  result,        kForAnUnstableCard};
  }
}

void check_result(const Allocating& allocating, const char* call, cl_int result) {
  if (result == CL_OUT_OF_RESOURCES) throw out_of_memory(allocating.subject, call, result);
  check_result(allocating.subject, call, result);
}

void check_result(const Pinning& pinning, const char* call, cl_int result) {
  constexpr std::array kLacks{CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_INVALID_BUFFER_SIZE,
                              CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES, CL_MAP_FAILURE};
  if (std::ranges::count(kLacks, result) > 0) throw cannot_pin(pinning.device, pinning.bytes);
  check_result(pinning.device, call, result);
}

bool has_platform(std::string_view name) {
  return std::ranges::count(all_platforms(), name, platform_name_of) > 0;
}

cl_platform_id platform_of(cl_device_id device) {
  return std::bit_cast<cl_platform_id>(property_of<std::intptr_t>(device, CL_DEVICE_PLATFORM));
}

bool is_of_platform(cl_device_id device, std::string_view name) {
  return platform_name_of(platform_of(device)) == name;
}

std::vector<cl_device_id> all_devices() {
  std::vector<cl_device_id> devices;
  for (auto* const platform : all_platforms()) {
    cl_uint count = 0;
    // A platform whose card is gone or broken must not hide the others.
    if (loader().clGetDeviceIDs.call(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) !=
        CL_SUCCESS) {
      continue;
    }
    devices.resize(devices.size() + count);
    check("OpenCL", loader().clGetDeviceIDs, platform, cl_device_type{CL_DEVICE_TYPE_ALL}, count,
          devices.data() + devices.size() - count, nullptr);
  }
  return devices;
}

std::string text_property_of(cl_device_id device, cl_device_info property) {
  std::size_t size = 0;
  check("OpenCL", loader().clGetDeviceInfo, device, property, 0U, nullptr, &size);
  std::string text(size, '\0');
  check("OpenCL", loader().clGetDeviceInfo, device, property, size, text.data(), nullptr);
  return std::string{trimmed(std::string_view{text}.substr(0, text.find('\0')))};
}

bool has_extension(cl_device_id device, std::string_view extension) {
  return std::ranges::count(split(text_property_of(device, CL_DEVICE_EXTENSIONS), " "), extension) >
         0;
}

}  // namespace corella::gpu::opencl
