#pragma once

#include <cstdint>
#include <string_view>

#include "gpu/device.hpp"
#include "kernels/sources.hpp"
#include "trimmer/planning/geometry.hpp"

namespace corella {

struct Cost {
  double bytes = 0;  // through device memory
  double hashes = 0;
  // What else keeps a multiprocessor busy, waits included, as so many integer operations. The
  // figures are fitted to an H100 that imitates a GeForce card.
  double operations = 0;

  bool operator==(const Cost&) const = default;
};

// What one launch costs for each edge.
struct Traffic {
  Cost swept;    // of the graph, live or not
  Cost scanned;  // of all that enter the round
  Cost taken;    // of the launch's share of those
  Cost kept;     // of that share's survivors

  bool operator==(const Traffic&) const = default;
};

// All that there is to say of a kernel. Compiling, planning and profiling read only this.
struct KernelRow {
  std::string_view name;
  std::string_view file;
  std::uint32_t (*shared)(const kernels::Constants&) = nullptr;  // see kernels/shared_memory.hpp
  Geometry geometry;
  std::uint32_t threads = 0;
  kernels::Constants constants;
  Traffic traffic;
  std::string_view stage = name;      // the profile adds up the kernels of one stage
  std::uint32_t resident_groups = 8;  // on one multiprocessor; limits a thread's registers

  [[nodiscard]] std::uint32_t constant(std::string_view constant_name) const;
  // Sets a constant, new or not.
  KernelRow& define(std::string_view constant_name, std::uint32_t value);
  [[nodiscard]] std::uint32_t shared_bytes() const;
  [[nodiscard]] gpu::KernelSource source(unsigned arena_parts) const;
  bool operator==(const KernelRow&) const = default;
};

// A row's place in its plan's table.
using KernelId = std::size_t;

}  // namespace corella
