#include <CL/cl_ext.h>

#include <array>
#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "gpu/backends.hpp"
#include "gpu/opencl/amd.hpp"
#include "gpu/opencl/program.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace corella::gpu::opencl {
namespace {

using namespace std::chrono_literals;

class ClBuffer final : public Buffer {
 public:
  ClBuffer(const Context& context, const Allocating& subject, std::uint64_t bytes)
      : handle_{create(subject, loader().clCreateBuffer, context.handle.get(),
                       cl_mem_flags{CL_MEM_READ_WRITE}, bytes, nullptr)},
        owner_{handle_} {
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
  cl_mem handle_;
  OwnedMemory owner_;
};

class ClPinnedMemory final : public PinnedMemory {
 public:
  ClPinnedMemory(const Context& context, const Pinning& subject, std::uint64_t bytes)
      : queue_{context.housekeeping.get()},
        memory_{create(subject, loader().clCreateBuffer, context.handle.get(),
                       cl_mem_flags{CL_MEM_ALLOC_HOST_PTR}, bytes, nullptr)},
        mapped_{static_cast<std::byte*>(create(
                    subject, loader().clEnqueueMapBuffer, queue_, memory_.get(), cl_bool{CL_TRUE},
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

// A command that has been queued, and may yet fail.
struct Command {
  const char* call;
  OwnedEvent event;  // if it is followed
};

// For the calls that end in a wait list and an event.
template <class Pointer, class... Args>
Command enqueue(std::string_view subject, bool followed, const Function<Pointer>& function,
                Args... args) {
  cl_event event = nullptr;
  check(subject, function, args..., 0U, nullptr, followed ? &event : nullptr);
  return {function.name, OwnedEvent{event}};
}

cl_int status_of(const Context& context, const Command& command) {
  cl_int value = 0;
  check(context.label, loader().clGetEventInfo, command.event.get(),
        cl_event_info{CL_EVENT_COMMAND_EXECUTION_STATUS}, sizeof value, &value, nullptr);
  return value;
}

void check_ended(const Context& context, const std::vector<Command>& commands) {
  for (const Command& command : commands) {
    if (!command.event) continue;
    check_result(context.label, command.call, std::min(status_of(context, command), CL_COMPLETE));
  }
}

class ClKernel final : public Kernel {
 public:
  ClKernel(const Context& context, const KernelSource& source, OwnedProgram program)
      : subject_{formatted("{}, kernel {}", context.label, source.entry_point)},
        program_{std::move(program)},
        kernel_{
            create(subject_, loader().clCreateKernel, program_.get(), source.entry_point.c_str())},
        threads_{source.threads} {
    // A compiler may add shared memory of its own, and a launch would then fail less clearly.
    cl_ulong shared_bytes = 0;
    check(subject_, loader().clGetKernelWorkGroupInfo, kernel_.get(), context.device,
          cl_kernel_work_group_info{CL_KERNEL_LOCAL_MEM_SIZE}, sizeof shared_bytes, &shared_bytes,
          nullptr);
    if (shared_bytes > property_of<cl_ulong>(context.device, CL_DEVICE_LOCAL_MEM_SIZE)) {
      throw Error{Fault::compile,
                  "{}: the driver gives it {} B of shared memory where {} B were planned, which is "
                  "more than the device has. Lower --shared-memory, and report this.",
                  subject_, shared_bytes, source.shared_bytes};
    }
  }

  Command launch(cl_command_queue queue, bool followed, std::uint32_t groups,
                 const std::vector<Argument>& arguments) const {
    // Arguments are state of the kernel, which streams share.
    const std::scoped_lock lock{arguments_mutex_};
    cl_uint index = 0;
    for (const auto argument : arguments) {
      check(subject_, loader().clSetKernelArg, kernel_.get(), index++, argument.size(),
            argument.data());
    }
    const std::size_t all_threads = groups * threads_;
    return enqueue(subject_, followed, loader().clEnqueueNDRangeKernel, queue, kernel_.get(), 1U,
                   nullptr, &all_threads, &threads_);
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
  ClEvent(const Context& context, cl_command_queue queue, std::vector<Command> earlier)
      : context_{context},
        earlier_{std::move(earlier)},
        marker_{enqueue(context.label, true, loader().clEnqueueMarkerWithWaitList, queue)} {
    check(context.label, loader().clFlush, queue);
  }

  void wait() const override {
    // NVIDIA's clWaitForEvents spins.
    while (context_.is_nvidia && status_of(context_, marker_) > CL_COMPLETE)
      std::this_thread::sleep_for(1ms);
    auto* const event = marker_.event.get();
    check(context_.label, loader().clWaitForEvents, 1U, &event);
    check_ended(context_, earlier_);
  }

  [[nodiscard]] double milliseconds_since(const Event& earlier) const override {
    return static_cast<double>(nanoseconds() -
                               dynamic_cast<const ClEvent&>(earlier).nanoseconds()) /
           1e6;
  }

 private:
  [[nodiscard]] cl_long nanoseconds() const {
    cl_long value = 0;
    check(context_.label, loader().clGetEventProfilingInfo, marker_.event.get(),
          cl_profiling_info{CL_PROFILING_COMMAND_END}, sizeof value, &value, nullptr);
    return value;
  }

  const Context& context_;
  std::vector<Command> earlier_;  // since the stream's last event
  Command marker_;
};

class ClStream final : public Stream {
 public:
  explicit ClStream(const Context& context) : context_{context}, queue_{context.open_queue()} {}
  ~ClStream() override { release(loader().clFinish, queue_.get()); }

  void launch(const Kernel& kernel, std::uint32_t groups,
              const std::vector<Argument>& arguments) override {
    queued_.push_back(dynamic_cast<const ClKernel&>(kernel).launch(
        queue_.get(), context_.follows_commands, groups, arguments));
  }

  void fill(Buffer& buffer, std::uint64_t bytes, std::uint32_t word) override {
    add(loader().clEnqueueFillBuffer, buffer, &word, sizeof word, 0U, bytes);
  }

  void upload(std::span<const std::byte> from, Buffer& to) override {
    add(loader().clEnqueueWriteBuffer, to, cl_bool{CL_FALSE}, 0U, from.size(), from.data());
  }

  void download(const Buffer& from, std::span<std::byte> to) override {
    add(loader().clEnqueueReadBuffer, from, cl_bool{CL_FALSE}, 0U, to.size(), to.data());
  }

  std::unique_ptr<Event> record() override {
    return std::make_unique<ClEvent>(context_, queue_.get(), std::exchange(queued_, {}));
  }

  void finish() override {
    if (context_.is_nvidia) sleep_until_done();
    check(context_.label, loader().clFinish, queue_.get());
    check_ended(context_, std::exchange(queued_, {}));
  }

 private:
  // NVIDIA's clFinish spins, and its events wait for those of other queues. So the queue ends with
  // a copy that clears a word of the host's memory. If that never comes, clFinish tells why.
  void sleep_until_done() {
    if (!signal_) {
      zero_ = std::make_unique<ClBuffer>(context_, Allocating{context_.label}, sizeof(cl_uint));
      signal_ = std::make_unique<ClPinnedMemory>(context_, Pinning{context_.label, sizeof(cl_uint)},
                                                 sizeof(cl_uint));
    }
    const std::atomic_ref<cl_uint> is_pending{signal_->as<cl_uint>()[0]};
    is_pending = 1;
    download(*zero_, signal_->bytes());
    check(context_.label, loader().clFlush, queue_.get());
    for (int naps = 0; is_pending != 0 && naps < 1000; ++naps) std::this_thread::sleep_for(1ms);
  }

  void add(const auto& function, const Buffer& buffer, auto... args) {
    queued_.push_back(enqueue(context_.label, context_.follows_commands, function, queue_.get(),
                              ClBuffer::handle_of(buffer), args...));
  }

  const Context& context_;
  std::unique_ptr<ClBuffer> zero_;
  std::unique_ptr<ClPinnedMemory> signal_;
  OwnedQueue queue_;
  std::vector<Command> queued_;
};

class ClDevice final : public Device {
 public:
  explicit ClDevice(DeviceInfo info) : info_{std::move(info)}, context_{info_} {}

  [[nodiscard]] const DeviceInfo& info() const override { return info_; }
  // OpenCL itself does not know what is free; a plan that turns out too large is stepped down.
  [[nodiscard]] std::uint64_t free_bytes() const override {
    if (!has_amd_driver(context_.device)) return info_.memory_bytes;
    // In all, and in the largest block.
    const auto free_kib =
        answer_of<std::array<std::size_t, 2>>(context_.device, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD);
    return free_kib ? 1024 * free_kib->front() : info_.memory_bytes;
  }

  std::unique_ptr<Buffer> allocate(std::string_view label, std::uint64_t bytes) override {
    const Allocating subject{
        formatted("{}, allocating {} for {}", context_.label, size_text(bytes), label)};
    return std::make_unique<ClBuffer>(context_, subject, bytes);
  }
  std::unique_ptr<PinnedMemory> pin(std::uint64_t bytes) override {
    return std::make_unique<ClPinnedMemory>(context_, Pinning{context_.label, bytes}, bytes);
  }
  std::unique_ptr<Stream> open_stream(Priority /*priority*/) override {
    return std::make_unique<ClStream>(context_);
  }

  [[nodiscard]] std::string toolchain(bool line_info) const override {
    return build_options(context_, info_, line_info);
  }
  Binary compile(const KernelSource& source, bool line_info) override {
    return compile_program(context_, source, toolchain(line_info));
  }
  std::unique_ptr<Kernel> load(const KernelSource& source, const std::string& image) override {
    return std::make_unique<ClKernel>(context_, source,
                                      load_program(context_, source, image, toolchain(false)));
  }

 private:
  DeviceInfo info_;
  Context context_;
};

}  // namespace

std::unique_ptr<Device> open_device(const DeviceInfo& info) {
  return std::make_unique<ClDevice>(info);
}

}  // namespace corella::gpu::opencl
