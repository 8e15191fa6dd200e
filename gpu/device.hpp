#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "gpu/device_info.hpp"

// What CUDA and OpenCL have in common, as far as Corella needs it. Any thread may call anything,
// but a stream takes one thread at a time. Every failure is an Error naming the call and the
// device. A device outlives all that it made.
namespace corella::gpu {

class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;
};

class Buffer : public Resource {
 public:
  // The bytes that a kernel takes for a pointer to this buffer.
  [[nodiscard]] virtual std::span<const std::byte> as_argument() const = 0;
};

// Host memory that the device reaches without the CPU's help.
class PinnedMemory : public Resource {
 public:
  [[nodiscard]] virtual std::span<std::byte> bytes() const = 0;

  template <class T>
  [[nodiscard]] std::span<T> as() const {
    return {reinterpret_cast<T*>(bytes().data()), bytes().size() / sizeof(T)};
  }
};

class Kernel : public Resource {};

// A point in a stream.
class Event : public Resource {
 public:
  // Sleeps; never spins. NVIDIA's OpenCL also waits for the earlier events of other streams.
  virtual void wait() const = 0;
  // Both events have been reached.
  [[nodiscard]] virtual double milliseconds_since(const Event& earlier) const = 0;
};

// Refers to its value, so it lives no longer than the launch it is written in.
using Argument = std::span<const std::byte>;

template <class T>
  requires std::is_trivially_copyable_v<T>
[[nodiscard]] Argument by_value(const T& value) {
  return std::as_bytes(std::span{&value, 1});
}

// Runs its commands in order, and returns before they have run.
class Stream : public Resource {
 public:
  virtual void launch(const Kernel& kernel, std::uint32_t groups,
                      const std::vector<Argument>& arguments) = 0;
  // Sets the first `bytes` to `word`, repeated. NVIDIA's OpenCL fills at a wrong address when it is
  // given an offset of 8 GiB or more, so there is none.
  virtual void fill(Buffer& buffer, std::uint64_t bytes, std::uint32_t word) = 0;
  // The host's side of a copy lies in PinnedMemory; the device's starts at the buffer's start.
  virtual void upload(std::span<const std::byte> from, Buffer& to) = 0;
  virtual void download(const Buffer& from, std::span<std::byte> to) = 0;
  // Also sends the commands so far on their way.
  [[nodiscard]] virtual std::unique_ptr<Event> record() = 0;
  // Waits for this stream's commands and no other's.
  virtual void finish() = 0;
};

enum class Priority : std::uint8_t { normal, urgent };

struct KernelSource {
  std::string entry_point;
  std::string text;
  std::uint32_t threads = 0;
  std::uint32_t shared_bytes = 0;
};

struct Binary {
  std::string image;
  std::string intermediate;  // PTX, under CUDA
  std::string log;
};

class Device : public Resource {
 public:
  [[nodiscard]] virtual const DeviceInfo& info() const = 0;
  [[nodiscard]] virtual std::uint64_t free_bytes() const = 0;

  // Fails with Fault::out_of_memory, naming `label`, if the device cannot supply `bytes`.
  [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(std::string_view label,
                                                         std::uint64_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<PinnedMemory> pin(std::uint64_t bytes) = 0;
  [[nodiscard]] virtual std::unique_ptr<Stream> open_stream(Priority priority) = 0;

  // All but the source that decides what compile() returns: compiler, version and options.
  [[nodiscard]] virtual std::string toolchain(bool line_info) const = 0;
  // False where there is no compiler, and this kernel is not prebuilt.
  [[nodiscard]] virtual bool can_compile(const KernelSource& /*source*/) const { return true; }
  // These two fail with Fault::compile and the compiler's or the driver's log.
  [[nodiscard]] virtual Binary compile(const KernelSource& source, bool line_info) = 0;
  [[nodiscard]] virtual std::unique_ptr<Kernel> load(const KernelSource& source,
                                                     const std::string& image) = 0;
};

}  // namespace corella::gpu
