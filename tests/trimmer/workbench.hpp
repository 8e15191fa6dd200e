#pragma once

#include <vector>

#include "tests/gpu/tampered_device.hpp"
#include "trimmer/plan.hpp"

namespace corella::test {

// Launches one step of a plan alone, on device memory that a test fills and reads.
class Workbench {
 public:
  // A bucket's word and half.
  using Entry = std::pair<std::uint32_t, std::uint16_t>;

  // The plan's arena is in one part.
  Workbench(const gpu::DeviceInfo& device, const Plan& plan);

  void run(const Step& step, const Keys& keys = {});

  void append(const kernels::Grid& grid, std::uint32_t line, std::uint32_t cross, Entry entry);
  [[nodiscard]] std::vector<Entry> entries(const kernels::Grid& grid, std::uint32_t line,
                                           std::uint32_t cross);

  [[nodiscard]] std::span<std::uint32_t> counts() const { return counts_->as<std::uint32_t>(); }
  template <class T>
  [[nodiscard]] T& at(std::uint64_t offset, std::uint64_t index = 0) const {
    return arena_->as<T>()[(offset / sizeof(T)) + index];
  }

 private:
  [[nodiscard]] std::uint32_t& count_of(const kernels::Grid& grid, std::uint32_t line,
                                        std::uint32_t cross) const;
  // Of the bucket's words, and of its halves.
  static std::pair<std::uint64_t, std::uint64_t> offsets_of(const kernels::Grid& grid,
                                                            std::uint32_t line,
                                                            std::uint32_t cross);

  TamperedDevice device_;
  const Plan& plan_;
  std::unique_ptr<gpu::PinnedMemory> arena_;
  std::unique_ptr<gpu::PinnedMemory> counts_;
};

}  // namespace corella::test
