#pragma once

#include <atomic>
#include <functional>

#include "gpu/device.hpp"
#include "support/error.hpp"

namespace corella::test {

// Compiles a source to its own text, and insists on getting that back.
class CountingCompiler final : public gpu::Device {
 public:
  [[nodiscard]] const gpu::DeviceInfo& info() const override { return facts; }
  [[nodiscard]] std::uint64_t free_bytes() const override { return 0; }
  std::unique_ptr<gpu::Buffer> allocate(std::string_view /*label*/,
                                        std::uint64_t /*bytes*/) override {
    return {};
  }
  std::unique_ptr<gpu::PinnedMemory> pin(std::uint64_t /*bytes*/) override { return {}; }
  std::unique_ptr<gpu::Stream> open_stream(gpu::Priority /*priority*/) override { return {}; }
  [[nodiscard]] std::string toolchain(bool line_info) const override {
    return line_info ? "-g" : "";
  }
  [[nodiscard]] bool can_compile(const gpu::KernelSource& source) const override {
    return is_prebuilt(source);
  }
  gpu::Binary compile(const gpu::KernelSource& source, bool /*line_info*/) override {
    ++compiles;
    while_compiling();
    return {source.text, "ptx", "log"};
  }
  std::unique_ptr<gpu::Kernel> load(const gpu::KernelSource& source,
                                    const std::string& image) override {
    if (image != source.text) ++foreign_images;
    if (refuse_next_load.exchange(false) || image != source.text)
      throw Error{Fault::compile, "refused"};
    return std::make_unique<gpu::Kernel>();
  }

  gpu::DeviceInfo facts;
  std::function<bool(const gpu::KernelSource&)> is_prebuilt = [](const auto&) { return true; };
  std::function<void()> while_compiling = [] {};
  std::atomic<int> compiles = 0;
  std::atomic<int> foreign_images = 0;
  std::atomic<bool> refuse_next_load = false;
};

}  // namespace corella::test
