#include <algorithm>
#include <array>
#include <bit>
#include <vector>

#include "gpu/backends.hpp"
#include "gpu/cuda/api.hpp"
#include "gpu/cuda/kernel_supply.hpp"
#include "gpu/imitation.hpp"
#include "gpu/remedies.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella::gpu::cuda {
namespace {

// The device's primary context, made current for whichever thread calls through it.
class Context : Resource {
 public:
  explicit Context(const DeviceInfo& info)
      : label_{label_of(info)}, device_{device_at(info.id.number)} {
    check(label_, driver().cuDevicePrimaryCtxSetFlags, device_, CU_CTX_SCHED_BLOCKING_SYNC);
    check(label_, driver().cuDevicePrimaryCtxRetain, &context_, device_);
  }
  ~Context() override { release(driver().cuDevicePrimaryCtxRelease, device_); }

  template <class Pointer, class... Args>
  [[nodiscard]] CUresult attempt(const Function<Pointer>& function, Args... args) const {
    const auto result = driver().cuCtxSetCurrent.call(context_);
    return result == CUDA_SUCCESS ? function.call(args...) : result;
  }

  template <class Pointer, class... Args>
  void call(const Function<Pointer>& function, Args... args) const {
    if (const auto result = attempt(function, args...); result != CUDA_SUCCESS) {
      fail(label_, function.name, result);
    }
  }

  // For destructors. After a fault every call fails, and the first failure has been reported.
  template <class Pointer, class Handle>
  void release(const Function<Pointer>& function, Handle handle) const {
    if (const auto result = attempt(function, handle); result != CUDA_SUCCESS) {
      log::debug("{}: {} failed with {}", label_, function.name, name_of(result));
    }
  }

  [[nodiscard]] const std::string& label() const { return label_; }
  [[nodiscard]] CUdevice device() const { return device_; }

 private:
  std::string label_;
  CUdevice device_;
  CUcontext context_ = nullptr;
};

// A handle that the driver fills in, and that `Destroy` gives back.
template <class Handle, auto Destroy>
class Owned : Resource {
 public:
  explicit Owned(const Context& context) : context_{context} {}
  ~Owned() override {
    if (handle_ != Handle{}) context_.release(driver().*Destroy, handle_);
  }

  [[nodiscard]] Handle* receive() { return &handle_; }
  [[nodiscard]] const Handle& get() const { return handle_; }
  [[nodiscard]] const Context& context() const { return context_; }

 private:
  const Context& context_;
  Handle handle_{};
};

class CudaBuffer final : public Buffer {
 public:
  CudaBuffer(const Context& context, std::string_view label, std::uint64_t bytes)
      : memory_{context} {
    const auto result = context.attempt(driver().cuMemAlloc, memory_.receive(), bytes);
    if (result != CUDA_SUCCESS) {
      fail(formatted("{}, allocating {} for {}", context.label(), size_text(bytes), label),
           driver().cuMemAlloc.name, result);
    }
  }
  [[nodiscard]] Argument as_argument() const override { return by_value(memory_.get()); }

  static CUdeviceptr address_of(const Buffer& buffer) {
    return dynamic_cast<const CudaBuffer&>(buffer).memory_.get();
  }

 private:
  Owned<CUdeviceptr, &Driver::cuMemFree> memory_;
};

class CudaPinnedMemory final : public PinnedMemory {
 public:
  CudaPinnedMemory(const Context& context, std::uint64_t bytes) : memory_{context}, size_{bytes} {
    const auto result = context.attempt(driver().cuMemAllocHost, memory_.receive(), bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY) throw cannot_pin(context.label(), bytes);
    if (result != CUDA_SUCCESS) fail(context.label(), driver().cuMemAllocHost.name, result);
  }
  [[nodiscard]] std::span<std::byte> bytes() const override {
    return {static_cast<std::byte*>(memory_.get()), size_};
  }

 private:
  Owned<void*, &Driver::cuMemFreeHost> memory_;
  std::size_t size_;
};

// Any call can also return the sticky error of an earlier kernel, which no recompile cures.
bool is_about_the_image(CUresult result) {
  constexpr std::array kResults{CUDA_ERROR_INVALID_IMAGE,
                                CUDA_ERROR_NO_BINARY_FOR_GPU,
                                CUDA_ERROR_INVALID_PTX,
                                CUDA_ERROR_JIT_COMPILER_NOT_FOUND,
                                CUDA_ERROR_UNSUPPORTED_PTX_VERSION,
                                CUDA_ERROR_JIT_COMPILATION_DISABLED,
                                CUDA_ERROR_INVALID_SOURCE,
                                CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND,
                                CUDA_ERROR_SHARED_OBJECT_INIT_FAILED};
  return std::ranges::count(kResults, result) > 0;
}

class CudaKernel final : public Kernel {
 public:
  CudaKernel(const Context& context, const KernelSource& source, const std::string& image)
      : module_{context}, threads_{source.threads}, shared_bytes_{source.shared_bytes} {
    std::array<char, 8192> jit_log{};
    std::array options{CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
    std::array<void*, 2> values{jit_log.data(), std::bit_cast<void*>(jit_log.size() - 1)};
    const auto result =
        context.attempt(driver().cuModuleLoadDataEx, module_.receive(), image.c_str(),
                        unsigned{options.size()}, options.data(), values.data());
    if (is_about_the_image(result)) {
      throw Error{
          Fault::compile,
          "{}: cuModuleLoadDataEx failed on kernel {} with {}. Use a driver at least as new "
          "as NVRTC, or OpenCL. The driver's log:\n{}",
          context.label(),
          source.entry_point,
          name_of(result),
          jit_log.data()};
    }
    if (result != CUDA_SUCCESS) fail(context.label(), driver().cuModuleLoadDataEx.name, result);
    context.call(driver().cuModuleGetFunction, &function_, module_.get(),
                 source.entry_point.c_str());
    context.call(driver().cuFuncSetAttribute, function_,
                 CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(shared_bytes_));
  }

  void launch(CUstream stream, std::uint32_t groups, void** arguments) const {
    module_.context().call(driver().cuLaunchKernel, function_, groups, 1U, 1U, threads_, 1U, 1U,
                           shared_bytes_, stream, arguments, nullptr);
  }

 private:
  Owned<CUmodule, &Driver::cuModuleUnload> module_;
  CUfunction function_ = nullptr;
  std::uint32_t threads_;
  std::uint32_t shared_bytes_;
};

class CudaEvent final : public Event {
 public:
  CudaEvent(const Context& context, CUstream stream) : event_{context} {
    context.call(driver().cuEventCreate, event_.receive(), CU_EVENT_BLOCKING_SYNC);
    context.call(driver().cuEventRecord, event_.get(), stream);
    // Under Windows' display driver model, commands wait in a batch until their stream is queried.
    const auto result = context.attempt(driver().cuStreamQuery, stream);
    if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
      fail(context.label(), driver().cuStreamQuery.name, result);
  }
  void wait() const override { event_.context().call(driver().cuEventSynchronize, event_.get()); }
  [[nodiscard]] double milliseconds_since(const Event& earlier) const override {
    float milliseconds = 0;
    event_.context().call(driver().event_elapsed_time, &milliseconds,
                          dynamic_cast<const CudaEvent&>(earlier).event_.get(), event_.get());
    return milliseconds;
  }

 private:
  Owned<CUevent, &Driver::cuEventDestroy> event_;
};

class CudaStream final : public Stream {
 public:
  CudaStream(const Context& context, Priority priority) : context_{context}, stream_{context} {
    int least = 0;
    int greatest = 0;
    context.call(driver().cuCtxGetStreamPriorityRange, &least, &greatest);
    context.call(driver().cuStreamCreateWithPriority, stream_.receive(), CU_STREAM_NON_BLOCKING,
                 priority == Priority::urgent ? greatest : least);
  }
  ~CudaStream() override { context_.release(driver().cuStreamSynchronize, stream_.get()); }

  void launch(const Kernel& kernel, std::uint32_t groups,
              const std::vector<Argument>& arguments) override {
    std::vector<void*> pointers;
    pointers.reserve(arguments.size());
    for (const auto argument : arguments)
      pointers.push_back(const_cast<std::byte*>(argument.data()));
    dynamic_cast<const CudaKernel&>(kernel).launch(stream_.get(), groups, pointers.data());
  }
  void fill(Buffer& buffer, std::uint64_t bytes, std::uint32_t word) override {
    context_.call(driver().cuMemsetD32Async, CudaBuffer::address_of(buffer), word,
                  bytes / sizeof word, stream_.get());
  }
  void upload(std::span<const std::byte> from, Buffer& to) override {
    context_.call(driver().cuMemcpyHtoDAsync, CudaBuffer::address_of(to), from.data(), from.size(),
                  stream_.get());
  }
  void download(const Buffer& from, std::span<std::byte> to) override {
    context_.call(driver().cuMemcpyDtoHAsync, to.data(), CudaBuffer::address_of(from), to.size(),
                  stream_.get());
  }
  std::unique_ptr<Event> record() override {
    return std::make_unique<CudaEvent>(context_, stream_.get());
  }
  void finish() override { record()->wait(); }

 private:
  const Context& context_;
  Owned<CUstream, &Driver::cuStreamDestroy> stream_;
};

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(DeviceInfo info)
      : info_{std::move(info)}, context_{info_}, supply_{info_, driver_version()} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  [[nodiscard]] std::uint64_t free_bytes() const override {
    std::size_t free = 0;
    std::size_t total = 0;
    context_.call(driver().cuMemGetInfo, &free, &total);
    return free;
  }
  std::unique_ptr<Buffer> allocate(std::string_view label, std::uint64_t bytes) override {
    return std::make_unique<CudaBuffer>(context_, label, bytes);
  }
  std::unique_ptr<PinnedMemory> pin(std::uint64_t bytes) override {
    return std::make_unique<CudaPinnedMemory>(context_, bytes);
  }
  std::unique_ptr<Stream> open_stream(Priority priority) override {
    return std::make_unique<CudaStream>(context_, priority);
  }

  [[nodiscard]] std::string toolchain(bool line_info) const override {
    return supply_.toolchain(line_info);
  }
  [[nodiscard]] bool can_compile(const KernelSource& source) const override {
    return supply_.can_compile(source);
  }
  Binary compile(const KernelSource& source, bool line_info) override {
    return supply_.compile(source, line_info);
  }

  std::unique_ptr<Kernel> load(const KernelSource& source, const std::string& image) override {
    KernelSource padded = source;
    padded.shared_bytes =
        padded_shared_bytes(source.threads, source.shared_bytes, info_.multiprocessor,
                            multiprocessor_of(context_.device()));
    return std::make_unique<CudaKernel>(context_, padded, image);
  }

 private:
  DeviceInfo info_;
  Context context_;
  KernelSupply supply_;
};

}  // namespace

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return std::make_unique<CudaDevice>(info);
}

}  // namespace corella::gpu::cuda
