#include "gpu/cuda/api.hpp"

#include "gpu/remedies.hpp"
#include "support/error.hpp"

namespace corella::gpu::cuda {
namespace {

std::pair<Fault, std::string_view> diagnosis_of(CUresult result) {
  switch (result) {
    case CUDA_ERROR_OUT_OF_MEMORY:
      return {Fault::out_of_memory, for_a_lack_of_memory()};
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
      return {Fault::no_device, "Check that nvidia-smi sees a card, and CUDA_VISIBLE_DEVICES."};
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH:
      return {Fault::no_device, "The driver was updated while in use: restart the machine."};
    case CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE:
      return {Fault::no_device,
              "This card has no forward compatibility: take cuda-compat off the library path."};
    case CUDA_ERROR_SYSTEM_NOT_READY:
      return {Fault::no_device, "Start the driver's daemons, such as nvidia-fabricmanager."};
    case CUDA_ERROR_UNKNOWN:
      return {Fault::device,
              "Check in nvidia-smi that the compute mode is not Prohibited, that the module "
              "nvidia-uvm is loaded, and what dmesg says."};
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
      return {Fault::device, "Another program holds this GPU in exclusive mode: stop it."};
    case CUDA_ERROR_LAUNCH_TIMEOUT:
      return {Fault::device,
              "A display watchdog ended the kernel: mine on a card without a display."};
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
      return {Fault::device, kAfterBadAddress};
    default:
      return {Fault::device, kForAnUnstableCard};
  }
}

}  // namespace

const Driver& driver() {
  static const Driver instance;
  return instance;
}

int driver_version() {
  int version = 0;
  check("CUDA", driver().cuDriverGetVersion, &version);
  return version;
}

std::string_view name_of(CUresult result) {
  const char* name = nullptr;
  return driver().cuGetErrorName.call(result, &name) == CUDA_SUCCESS ? name : "an unknown error";
}

void fail(std::string_view subject, const char* call, CUresult result) {
  const auto [fault, remedy] = diagnosis_of(result);
  throw Error{fault, "{}: {} failed with {}. {}", subject, call, name_of(result), remedy};
}

CUdevice device_at(unsigned ordinal) {
  CUdevice device = 0;
  check(formatted("cuda:{}", ordinal), driver().cuDeviceGet, &device, static_cast<int>(ordinal));
  return device;
}

unsigned attribute_of(CUdevice device, CUdevice_attribute attribute) {
  int value = 0;
  check(formatted("cuda:{}", device), driver().cuDeviceGetAttribute, &value, attribute, device);
  return static_cast<unsigned>(value);
}

int architecture_of(CUdevice device) {
  return static_cast<int>(
      (10 * attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)) +
      attribute_of(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

Multiprocessor multiprocessor_of(CUdevice device) {
  return {attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
          attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR),
          attribute_of(device, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
          attribute_of(device, CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK)};
}

}  // namespace corella::gpu::cuda
