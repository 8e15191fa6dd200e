// An OpenCL layer that makes any driver misbehave. A file in the folder FAULTS, named after a
// fault, brings it on in the first process that comes to it, for as long as that process lives.
#include <CL/cl_ext.h>
#include <CL/cl_layer.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>

namespace {

constexpr std::size_t kTallyBytes = 2048;
constexpr std::size_t kRecoveryBytes = 8192;

const cl_icd_dispatch* real = nullptr;

bool has(const std::string& fault) {
  static std::mutex mutex;
  static std::set<std::string> begun;
  const std::scoped_lock lock{mutex};
  const char* const folder = std::getenv("FAULTS");
  if (folder != nullptr && unlink((folder + ("/" + fault)).c_str()) == 0) begun.insert(fault);
  return begun.contains(fault);
}

cl_int answer(std::span<const std::byte> value, void* place, std::size_t* size) {
  if (place != nullptr) std::ranges::copy(value, static_cast<std::byte*>(place));
  if (size != nullptr) *size = value.size();
  return CL_SUCCESS;
}

cl_int answer(auto value, void* place, std::size_t* size) {
  return answer(std::span<const std::byte>{std::as_bytes(std::span{&value, 1})}, place, size);
}

void add_failures(cl_icd_dispatch& calls) {
  calls.clEnqueueFillBuffer = [](auto... all) {
    return has("allocation") ? CL_OUT_OF_RESOURCES : real->clEnqueueFillBuffer(all...);
  };
  calls.clEnqueueNDRangeKernel = [](auto... all) {
    if (has("group_size")) return CL_INVALID_WORK_GROUP_SIZE;
    return has("launch") ? CL_OUT_OF_RESOURCES : real->clEnqueueNDRangeKernel(all...);
  };
  calls.clEnqueueMapBuffer = [](cl_command_queue queue, cl_mem memory, cl_bool blocking,
                                cl_map_flags flags, std::size_t offset, std::size_t size,
                                cl_uint waits, const cl_event* list, cl_event* event,
                                cl_int* result) -> void* {
    if (!has("pinning"))
      return real->clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size, waits, list,
                                      event, result);
    *result = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return nullptr;
  };
  calls.clGetDeviceIDs = [](auto... all) {
    while (has("hang_at_start")) pause();
    return real->clGetDeviceIDs(all...);
  };
  calls.clWaitForEvents = [](auto... all) {
    while (has("hang")) pause();
    return real->clWaitForEvents(all...);
  };
}

// What ROCm says of an RX 6900 XT.
std::optional<cl_int> answer_as_radeon(cl_device_info what, void* place, std::size_t* size) {
  std::array<cl_uchar, 24> topology{1};
  topology[21] = has("another_slot") ? 0x0f : 0x0e;
  switch (what) {
    case CL_DEVICE_TYPE:
      return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, place, size);
    case CL_DEVICE_VENDOR_ID:
      return answer(cl_uint{0x1002}, place, size);
    case CL_DEVICE_EXTENSIONS:
      return answer(std::to_array("cl_amd_device_attribute_query"), place, size);
    case CL_DEVICE_NAME:
      return answer(std::to_array("gfx1030:xnack-"), place, size);
    case CL_DEVICE_BOARD_NAME_AMD:
      return answer(std::to_array("AMD Radeon RX 6900 XT"), place, size);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE:
      return answer(std::size_t{256}, place, size);
    case CL_DEVICE_MAX_WORK_GROUP_SIZE_AMD:
      return answer(std::size_t{1024}, place, size);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer(cl_uint{40}, place, size);
    case CL_DEVICE_GFXIP_MAJOR_AMD:
      return answer(cl_uint{10}, place, size);
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return answer(cl_ulong{65536}, place, size);
    case CL_DEVICE_TOPOLOGY_AMD:
      return answer(topology, place, size);
    default:
      return std::nullopt;
  }
}

// An Arc A770 whose sub-groups are a feature of OpenCL 3, and no extension.
std::optional<cl_int> answer_as_arc(cl_device_info what, void* place, std::size_t* size) {
  switch (what) {
    case CL_DEVICE_TYPE:
      return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, place, size);
    case CL_DEVICE_VENDOR_ID:
      return answer(cl_uint{0x8086}, place, size);
    case CL_DEVICE_EXTENSIONS:
      return answer(std::to_array(""), place, size);
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
      return answer(cl_uint{128}, place, size);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
      return answer(cl_uint{512}, place, size);
    default:
      return std::nullopt;
  }
}

void add_false_descriptions(cl_icd_dispatch& calls) {
  calls.clGetPlatformInfo = [](cl_platform_id platform, cl_platform_info what, std::size_t room,
                               void* place, std::size_t* size) {
    if (what == CL_PLATFORM_NAME && has("rusticl"))
      return answer(std::to_array("rusticl"), place, size);
    if (what == CL_PLATFORM_NAME && has("direct3d"))
      return answer(std::to_array("OpenCLOn12"), place, size);
    return real->clGetPlatformInfo(platform, what, room, place, size);
  };
  calls.clGetDeviceInfo = [](cl_device_id device, cl_device_info what, std::size_t room,
                             void* place, std::size_t* size) {
    if (const auto result = has("radeon") ? answer_as_radeon(what, place, size) : std::nullopt)
      return *result;
    if (const auto result = has("arc") ? answer_as_arc(what, place, size) : std::nullopt)
      return *result;
    if (what == CL_DEVICE_OPENCL_C_VERSION && has("version"))
      return answer(std::to_array("OpenCL C 1.1"), place, size);
    if (what == CL_DEVICE_COMPILER_AVAILABLE && has("compiler"))
      return answer(CL_FALSE, place, size);
    return real->clGetDeviceInfo(device, what, room, place, size);
  };
  calls.clGetProgramInfo = [](cl_program program, cl_program_info what, std::size_t room,
                              void* place, std::size_t* size) {
    if (!has("no_binary")) return real->clGetProgramInfo(program, what, room, place, size);
    return what == CL_PROGRAM_BINARY_SIZES ? answer(std::size_t{0}, place, size) : CL_SUCCESS;
  };
}

void add_false_results(cl_icd_dispatch& calls) {
  // Only the command's own event tells of it.
  calls.clGetEventInfo = [](cl_event event, cl_event_info what, std::size_t room, void* place,
                            std::size_t* size) {
    cl_command_type type = 0;
    real->clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    const bool failed = type == CL_COMMAND_NDRANGE_KERNEL && has("execution");
    return failed ? answer(CL_OUT_OF_RESOURCES, place, size)
                  : real->clGetEventInfo(event, what, room, place, size);
  };
  calls.clEnqueueReadBuffer = [](cl_command_queue queue, cl_mem from, cl_bool, std::size_t offset,
                                 std::size_t size, void* to, auto... events) {
    const cl_int result =
        real->clEnqueueReadBuffer(queue, from, CL_TRUE, offset, size, to, events...);
    const std::span words{static_cast<std::uint32_t*>(to), size / 4};
    const bool holds_edges = size != kTallyBytes && size != kRecoveryBytes;
    if (has("blank") || (holds_edges && has("lost_edges"))) std::ranges::fill(words, 0);
    // This moves every node, and leaves the cycles whole.
    if (holds_edges && has("corruption")) {
      for (auto& word : words) word ^= 2;
    }
    return result;
  };
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the loader chose them.
cl_int clGetLayerInfo(cl_layer_info param_name, std::size_t /*param_value_size*/, void* param_value,
                      std::size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return answer(cl_layer_api_version{CL_LAYER_API_VERSION_100}, param_value, param_value_size_ret);
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                   cl_uint* num_entries_ret, const cl_icd_dispatch** layer_dispatch_ret) {
  static cl_icd_dispatch calls{};  // what is left null goes straight to the driver
  real = target_dispatch;
  add_failures(calls);
  add_false_descriptions(calls);
  add_false_results(calls);
  *num_entries_ret = std::min<cl_uint>(num_entries, sizeof calls / sizeof(void*));
  *layer_dispatch_ret = &calls;
  return CL_SUCCESS;
}
// NOLINTEND(readability-identifier-naming)
