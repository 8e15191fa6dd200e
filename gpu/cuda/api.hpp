#pragma once

#include <cuda.h>

#include <string_view>

#include "gpu/device_info.hpp"
#include "platform/libraries.hpp"
#include "support/library.hpp"

namespace corella::gpu::cuda {

// The Driver API. Only entry points that CUDA 12.0 has, so that any driver since then will do.
struct Driver {
  Library library{{platform::cuda_library()},
                  "Install NVIDIA's driver, 528 or later (525 on Linux), to use an NVIDIA card."};
  CORELLA_IMPORT(cuCtxGetStreamPriorityRange);
  CORELLA_IMPORT(cuCtxSetCurrent);
  CORELLA_IMPORT(cuDeviceGet);
  CORELLA_IMPORT(cuDeviceGetAttribute);
  CORELLA_IMPORT(cuDeviceGetCount);
  CORELLA_IMPORT(cuDeviceGetName);
  CORELLA_IMPORT(cuDevicePrimaryCtxRelease);
  CORELLA_IMPORT(cuDevicePrimaryCtxRetain);
  CORELLA_IMPORT(cuDevicePrimaryCtxSetFlags);
  CORELLA_IMPORT(cuDeviceTotalMem);
  CORELLA_IMPORT(cuDriverGetVersion);
  CORELLA_IMPORT(cuEventCreate);
  CORELLA_IMPORT(cuEventDestroy);
  CORELLA_IMPORT(cuEventRecord);
  CORELLA_IMPORT(cuEventSynchronize);
  CORELLA_IMPORT(cuFuncSetAttribute);
  CORELLA_IMPORT(cuGetErrorName);
  CORELLA_IMPORT(cuInit);
  CORELLA_IMPORT(cuLaunchKernel);
  CORELLA_IMPORT(cuMemAlloc);
  CORELLA_IMPORT(cuMemAllocHost);
  CORELLA_IMPORT(cuMemFree);
  CORELLA_IMPORT(cuMemFreeHost);
  CORELLA_IMPORT(cuMemGetInfo);
  CORELLA_IMPORT(cuMemcpyDtoHAsync);
  CORELLA_IMPORT(cuMemcpyHtoDAsync);
  CORELLA_IMPORT(cuMemsetD32Async);
  CORELLA_IMPORT(cuModuleGetFunction);
  CORELLA_IMPORT(cuModuleLoadDataEx);
  CORELLA_IMPORT(cuModuleUnload);
  CORELLA_IMPORT(cuStreamCreateWithPriority);
  CORELLA_IMPORT(cuStreamDestroy);
  CORELLA_IMPORT(cuStreamQuery);
  CORELLA_IMPORT(cuStreamSynchronize);
  // By its first name: newer headers rename it to a _v2 that drivers before 570 lack.
  Function<CUresult (*)(float*, CUevent, CUevent)> event_elapsed_time{library,
                                                                      "cuEventElapsedTime"};
};

[[nodiscard]] const Driver& driver();
[[nodiscard]] int driver_version();  // 12090 is CUDA 12.9

[[nodiscard]] std::string_view name_of(CUresult result);

// Throws an Error that names the subject, the call and the remedy.
[[noreturn]] void fail(std::string_view subject, const char* call, CUresult result);

template <class Pointer, class... Args>
void check(std::string_view subject, const Function<Pointer>& function, Args... args) {
  if (const auto result = function.call(args...); result != CUDA_SUCCESS) {
    fail(subject, function.name, result);
  }
}

[[nodiscard]] CUdevice device_at(unsigned ordinal);
[[nodiscard]] unsigned attribute_of(CUdevice device, CUdevice_attribute attribute);
[[nodiscard]] int architecture_of(CUdevice device);
[[nodiscard]] Multiprocessor multiprocessor_of(CUdevice device);

}  // namespace corella::gpu::cuda
