#pragma once

#include <memory>
#include <string>

#include "gpu/device_info.hpp"
#include "gpu/opencl/api.hpp"
#include "support/log.hpp"

// A device's context, and the owners of what is made in it.
namespace corella::gpu::opencl {

// For destructors. After a fault every call fails, and the first failure has been reported.
template <class Pointer, class... Args>
void release(const Function<Pointer>& function, Args... args) {
  if (const auto result = function.call(args...); result != CL_SUCCESS) {
    log::debug("{} failed with OpenCL error {}", function.name, result);
  }
}

template <auto Release>
struct Releaser {
  void operator()(auto* handle) const { release(loader().*Release, handle); }
};
template <class Handle, auto Release>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Releaser<Release>>;
using OwnedEvent = Owned<cl_event, &Loader::clReleaseEvent>;
using OwnedMemory = Owned<cl_mem, &Loader::clReleaseMemObject>;
using OwnedProgram = Owned<cl_program, &Loader::clReleaseProgram>;
using OwnedQueue = Owned<cl_command_queue, &Loader::clReleaseCommandQueue>;

struct Context {
  explicit Context(const DeviceInfo& info)
      : label{label_of(info)},
        device{all_devices().at(info.id.number)},
        is_nvidia{has_extension(device, "cl_nv_compiler_options")},
        handle{create(label, loader().clCreateContext, nullptr, 1U, &device, nullptr, nullptr)},
        housekeeping{open_queue()} {}

  [[nodiscard]] OwnedQueue open_queue() const {
    return OwnedQueue{create(label, loader().clCreateCommandQueue, handle.get(), device,
                             cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE})};
  }

  std::string label;
  cl_device_id device;
  bool is_nvidia;
  // A command's failure need not reach those behind it, and on AMD's driver it does not. On
  // NVIDIA's it ends the context, and an event for each command would cost half a core.
  bool follows_commands = !is_nvidia;
  Owned<cl_context, &Loader::clReleaseContext> handle;
  OwnedQueue housekeeping;
};

}  // namespace corella::gpu::opencl
