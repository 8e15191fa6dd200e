#include <CL/cl_ext.h>

#include <array>
#include <mutex>
#include <thread>

#include "gpu/backends.hpp"
#include "gpu/opencl/api.hpp"
#include "support/error.hpp"
#include "support/log.hpp"
#include "support/text.hpp"

namespace corella::gpu::opencl {
namespace {

using namespace std::chrono_literals;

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
  Owned<cl_context, &Loader::clReleaseContext> handle;
  OwnedQueue housekeeping;
};

class ClBuffer final : public Buffer {
 public:
  ClBuffer(const Context& context, std::string_view label, std::uint64_t bytes) {
    const auto subject =
        formatted("{}, allocating {} for {}", context.label, size_text(bytes), label);
    handle_ = create(subject, loader().clCreateBuffer, context.handle.get(),
                     cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr);
    owner_.reset(handle_);
    // Drivers allocate on first use; fail now, while a smaller plan can still be chosen.
    const cl_uint zero = 0;
    check(subject, loader().clEnqueueFillBuffer, context.housekeeping.get(), handle_, &zero,
          sizeof zero, 0U, sizeof zero, 0U, nullptr, nullptr);
    check(subject, loader().clFinish, context.housekeeping.get());
  }
  [[nodiscard]] Argument as_argument() const override { return by_value(handle_); }

  static cl_mem handle_of(const Buffer& buffer) {
    return dynamic_cast<const ClBuffer&>(buffer).handle_;
  }

 private:
  cl_mem handle_ = nullptr;
  OwnedMemory owner_;
};

class ClPinnedMemory final : public PinnedMemory {
 public:
  ClPinnedMemory(const Context& context, std::uint64_t bytes)
      : queue_{context.housekeeping.get()},
        memory_{create(context.label, loader().clCreateBuffer, context.handle.get(),
                       cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr)},
        mapped_{
            static_cast<std::byte*>(create(
                context.label, loader().clEnqueueMapBuffer, queue_, memory_.get(), cl_bool{CL_TRUE},
                cl_map_flags{CL_MAP_READ | CL_MAP_WRITE}, 0U, bytes, 0U, nullptr, nullptr)),
            bytes} {}
  ~ClPinnedMemory() override {
    release(loader().clEnqueueUnmapMemObject, queue_, memory_.get(), mapped_.data(), 0U, nullptr,
            nullptr);
    release(loader().clFinish, queue_);
  }
  [[nodiscard]] std::span<std::byte> bytes() const override { return mapped_; }

 private:
  cl_command_queue queue_;
  OwnedMemory memory_;
  std::span<std::byte> mapped_;
};

class ClKernel final : public Kernel {
 public:
  ClKernel(const Context& context, const KernelSource& source, OwnedProgram program)
      : subject_{formatted("{}, kernel {}", context.label, source.entry_point)},
        program_{std::move(program)},
        kernel_{
            create(subject_, loader().clCreateKernel, program_.get(), source.entry_point.c_str())},
        threads_{source.threads} {}

  void launch(cl_command_queue queue, std::uint32_t groups,
              std::initializer_list<Argument> arguments) const {
    // Arguments are state of the kernel, which streams share.
    const std::scoped_lock lock{arguments_mutex_};
    cl_uint index = 0;
    for (const auto argument : arguments) {
      check(subject_, loader().clSetKernelArg, kernel_.get(), index++, argument.size(),
            argument.data());
    }
    const std::size_t all_threads = groups * threads_;
    check(subject_, loader().clEnqueueNDRangeKernel, queue, kernel_.get(), 1U, nullptr,
          &all_threads, &threads_, 0U, nullptr, nullptr);
  }

 private:
  std::string subject_;
  OwnedProgram program_;
  Owned<cl_kernel, &Loader::clReleaseKernel> kernel_;
  std::size_t threads_;
  mutable std::mutex arguments_mutex_;
};

class ClEvent final : public Event {
 public:
  ClEvent(const Context& context, cl_command_queue queue) : context_{context} {
    cl_event event = nullptr;
    check(context.label, loader().clEnqueueMarkerWithWaitList, queue, 0U, nullptr, &event);
    event_.reset(event);
    check(context.label, loader().clFlush, queue);
  }
  void wait() const override {
    // NVIDIA's clWaitForEvents spins.
    while (context_.is_nvidia && status() > CL_COMPLETE) std::this_thread::sleep_for(1ms);
    auto* const event = event_.get();
    check(context_.label, loader().clWaitForEvents, 1U, &event);
  }
  [[nodiscard]] double milliseconds_since(const Event& earlier) const override {
    return static_cast<double>(nanoseconds() -
                               dynamic_cast<const ClEvent&>(earlier).nanoseconds()) /
           1e6;
  }

 private:
  [[nodiscard]] cl_int status() const {
    cl_int value = 0;
    check(context_.label, loader().clGetEventInfo, event_.get(),
          cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}, sizeof value, &value, nullptr);
    return value;
  }
  [[nodiscard]] cl_long nanoseconds() const {
    cl_long value = 0;
    check(context_.label, loader().clGetEventProfilingInfo, event_.get(),
          cl_profiling_info{CL_PROFILING_COMMAND_END}, sizeof value, &value, nullptr);
    return value;
  }

  const Context& context_;
  Owned<cl_event, &Loader::clReleaseEvent> event_;
};

class ClStream final : public Stream {
 public:
  explicit ClStream(const Context& context) : context_{context}, queue_{context.open_queue()} {}
  ~ClStream() override { release(loader().clFinish, queue_.get()); }

  void launch(const Kernel& kernel, std::uint32_t groups,
              std::initializer_list<Argument> arguments) override {
    dynamic_cast<const ClKernel&>(kernel).launch(queue_.get(), groups, arguments);
  }
  void fill(Buffer& buffer, std::uint64_t offset, std::uint64_t bytes,
            std::uint32_t word) override {
    check(context_.label, loader().clEnqueueFillBuffer, queue_.get(), ClBuffer::handle_of(buffer),
          &word, sizeof word, offset, bytes, 0U, nullptr, nullptr);
  }
  void upload(std::span<const std::byte> from, Buffer& to) override {
    check(context_.label, loader().clEnqueueWriteBuffer, queue_.get(), ClBuffer::handle_of(to),
          cl_bool{CL_FALSE}, 0U, from.size(), from.data(), 0U, nullptr, nullptr);
  }
  void download(const Buffer& from, std::span<std::byte> to) override {
    check(context_.label, loader().clEnqueueReadBuffer, queue_.get(), ClBuffer::handle_of(from),
          cl_bool{CL_FALSE}, 0U, to.size(), to.data(), 0U, nullptr, nullptr);
  }
  std::unique_ptr<Event> record() override {
    return std::make_unique<ClEvent>(context_, queue_.get());
  }

 private:
  const Context& context_;
  OwnedQueue queue_;
};

class ClDevice final : public Device {
 public:
  explicit ClDevice(DeviceInfo info) : info_{std::move(info)}, context_{info_} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  // OpenCL itself does not know what is free; a plan that turns out too large is stepped down.
  [[nodiscard]] std::uint64_t free_bytes() const override {
    if (!info_.is_gpu || !has_extension(context_.device, "cl_amd_device_attribute_query")) {
      return info_.memory_bytes;
    }
    return 1024 * property_of<std::array<std::size_t, 2>>(context_.device,
                                                          CL_DEVICE_GLOBAL_FREE_MEMORY_AMD)[0];
  }
  std::unique_ptr<Buffer> allocate(std::string_view label, std::uint64_t bytes) override {
    return std::make_unique<ClBuffer>(context_, label, bytes);
  }
  std::unique_ptr<PinnedMemory> pin(std::uint64_t bytes) override {
    return std::make_unique<ClPinnedMemory>(context_, bytes);
  }
  std::unique_ptr<Stream> open_stream(Priority /*priority*/) override {
    return std::make_unique<ClStream>(context_);
  }

  [[nodiscard]] std::string toolchain(bool line_info) const override {
    std::string options = "-cl-std=CL1.2";
    if (context_.is_nvidia)
      options += line_info ? " -cl-nv-verbose -nv-line-info" : " -cl-nv-verbose";
    return options;
  }
  Binary compile(const KernelSource& source, bool line_info) override {
    const char* text = source.text.c_str();
    const OwnedProgram program{create(context_.label, loader().clCreateProgramWithSource,
                                      context_.handle.get(), 1U, &text, nullptr)};
    Binary binary{.log = build(program.get(), source, line_info)};
    std::size_t size = 0;
    check(context_.label, loader().clGetProgramInfo, program.get(),
          cl_program_info{CL_PROGRAM_BINARY_SIZES}, sizeof size, &size, nullptr);
    binary.image.resize(size);
    std::array destinations{binary.image.data()};
    check(context_.label, loader().clGetProgramInfo, program.get(),
          cl_program_info{CL_PROGRAM_BINARIES}, sizeof destinations, &destinations, nullptr);
    return binary;
  }
  std::unique_ptr<Kernel> load(const KernelSource& source, const std::string& image) override {
    const std::size_t size = image.size();
    const auto* bytes = reinterpret_cast<const unsigned char*>(image.data());
    OwnedProgram program{create(context_.label, loader().clCreateProgramWithBinary,
                                context_.handle.get(), 1U, &context_.device, &size, &bytes,
                                nullptr)};
    build(program.get(), source, false);
    return std::make_unique<ClKernel>(context_, source, std::move(program));
  }

 private:
  // Returns the compiler's log.
  std::string build(cl_program program, const KernelSource& source, bool line_info) {
    const auto result = loader().clBuildProgram.call(
        program, 1, &context_.device, toolchain(line_info).c_str(), nullptr, nullptr);
    std::size_t size = 0;
    check(context_.label, loader().clGetProgramBuildInfo, program, context_.device,
          cl_program_build_info{CL_PROGRAM_BUILD_LOG}, 0U, nullptr, &size);
    std::string build_log(size, '\0');
    check(context_.label, loader().clGetProgramBuildInfo, program, context_.device,
          cl_program_build_info{CL_PROGRAM_BUILD_LOG}, size, build_log.data(), nullptr);
    std::erase(build_log, '\0');
    if (result != CL_SUCCESS) {
      throw Error{Fault::compile,
                  "{}: clBuildProgram failed on kernel {} with OpenCL error {}. Update the driver, "
                  "and report this log:\n{}",
                  context_.label,
                  source.entry_point,
                  result,
                  build_log};
    }
    return build_log;
  }

  DeviceInfo info_;
  Context context_;
};

}  // namespace

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return std::make_unique<ClDevice>(info);
}

}  // namespace corella::gpu::opencl
