#pragma once

#include <set>

#include "tests/gpu/tampered_device.hpp"
#include "trimmer/workspace.hpp"

namespace corella::test {

// (near, far)
using Edges = std::multiset<std::pair<std::uint32_t, std::uint32_t>>;

// What an exact round leaves, turned round for the next.
[[nodiscard]] Edges survivors_of(const Edges& edges, Family family);

// Launches the steps of a plan one by one, on device memory that a test fills and reads.
class Workbench {
 public:
  // A bucket's word and half.
  using Entry = std::pair<std::uint32_t, std::uint16_t>;

  // The plan's arena is in one part.
  Workbench(const gpu::DeviceInfo& device, const Plan& plan, const Keys& keys = {});

  // The kernel's first launch in that round or a later one, in a graph that is screened for 42.
  [[nodiscard]] const Step& step_of(std::string_view kernel, unsigned round = 0) const;
  void run(const Step& step);
  // All the steps before it, from the graph's start.
  void run_up_to(const Step& step);

  void append(const kernels::Grid& grid, std::uint32_t line, std::uint32_t column, Entry entry);
  [[nodiscard]] std::vector<Entry> entries(const kernels::Grid& grid, std::uint32_t line,
                                           std::uint32_t column) const;
  // These two take the cuts of a line, on the near side and on the far side.
  void fill_cells(const kernels::Grid& grid, const Edges& edges, std::uint32_t near_cuts = 1,
                  std::uint32_t far_cuts = 1);
  [[nodiscard]] Edges in_cells(const kernels::Grid& grid, std::uint32_t near_cuts = 1,
                               std::uint32_t far_cuts = 1) const;
  void fill_fine_buckets(const kernels::Grid& grid, const Edges& edges);
  [[nodiscard]] Edges in_fine_buckets(const kernels::Grid& grid) const;

  [[nodiscard]] std::span<std::uint32_t> counts() const { return counts_->as<std::uint32_t>(); }
  [[nodiscard]] std::span<Edge> survivors() const { return survivors_->as<Edge>(); }
  [[nodiscard]] bool is_abandoned() const { return flag_->as<std::uint32_t>()[0] != 0; }

  template <class T>
  [[nodiscard]] T& at(std::uint64_t offset, std::uint64_t index = 0) const {
    return arena_->as<T>()[(offset / sizeof(T)) + index];
  }

 private:
  [[nodiscard]] std::uint32_t& count_of(const kernels::Grid& grid, std::uint32_t line,
                                        std::uint32_t column) const;
  // Of the bucket's words, and of its halves.
  static std::pair<std::uint64_t, std::uint64_t> offsets_of(const kernels::Grid& grid,
                                                            std::uint32_t line,
                                                            std::uint32_t column);

  TamperedDevice device_;
  const Plan& plan_;
  Keys keys_;
  std::vector<Step> steps_;
  Kernels kernels_;  // built as they are needed
  std::unique_ptr<gpu::PinnedMemory> arena_;
  std::unique_ptr<gpu::PinnedMemory> counts_;
  std::unique_ptr<gpu::PinnedMemory> survivors_;
  std::unique_ptr<gpu::PinnedMemory> flag_;
  std::unique_ptr<gpu::Buffer> abandoned_;
  Workspace workspace_;
};

}  // namespace corella::test
