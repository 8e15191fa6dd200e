#pragma once

#include <functional>
#include <map>

#include "gpu/device.hpp"

namespace corella::test {

// A real device, with hooks for a test to watch it or make it fail. Set them while it is idle.
class TamperedDevice final : public gpu::Device {
 public:
  explicit TamperedDevice(const gpu::DeviceInfo& info);

  // Hears the name of each method of the gpu interface that can fail, and fails it by throwing.
  std::function<void(std::string_view call)> before = [](auto) {};
  std::function<void(std::uint64_t bytes)> allocating = [](auto) {};
  std::function<void(gpu::Stream&, const std::function<void()>& launch)> around_launch =
      [](auto&, const auto& launch) { launch(); };
  // May change the bytes, once they have arrived.
  std::function<void(std::span<std::byte>)> downloaded;

  [[nodiscard]] gpu::Buffer& newest(const std::string& label) const { return *buffers_.at(label); }

  [[nodiscard]] const gpu::DeviceInfo& info() const override { return real_->info(); }
  [[nodiscard]] std::uint64_t free_bytes() const override;
  std::unique_ptr<gpu::Buffer> allocate(std::string_view label, std::uint64_t bytes) override;
  std::unique_ptr<gpu::PinnedMemory> pin(std::uint64_t bytes) override;
  std::unique_ptr<gpu::Stream> open_stream(gpu::Priority priority) override;
  [[nodiscard]] std::string toolchain(bool line_info) const override {
    return real_->toolchain(line_info);
  }
  gpu::Binary compile(const gpu::KernelSource& source, bool line_info) override {
    before("compile");
    return real_->compile(source, line_info);
  }
  std::unique_ptr<gpu::Kernel> load(const gpu::KernelSource& source,
                                    const std::string& image) override;

 private:
  std::unique_ptr<gpu::Device> real_;
  std::map<std::string, gpu::Buffer*> buffers_;
  // By source: a test may open hundreds of trimmers.
  std::map<std::string, std::unique_ptr<gpu::Kernel>> kernels_;
};

}  // namespace corella::test
