#pragma once

#include <cstring>
#include <stdexcept>
#include <vector>

#include "trimmer/plan.hpp"

namespace corella::test {

// The same bytes of each part of the arena.
struct Extent {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;

  [[nodiscard]] bool meets(const Extent& other) const {
    return begin < other.end && other.begin < end;
  }
  [[nodiscard]] bool holds(const Extent& other) const {
    return begin <= other.begin && other.end <= end;
  }
  bool operator==(const Extent&) const = default;
};

// All of the arena that a launch has any business touching, worked out from its arguments alone.
struct Footprint {
  std::vector<Extent> read;
  std::vector<Extent> written;
  Moment moment;
};

[[nodiscard]] Footprint footprint_of(const Step& step, const Plan& plan);

template <class Arguments>
Arguments arguments_of(const Step& step) {
  if (step.arguments.size() != sizeof(Arguments)) throw std::logic_error{"other arguments"};
  Arguments arguments{};
  std::memcpy(&arguments, step.arguments.data(), sizeof arguments);
  return arguments;
}

[[nodiscard]] kernels::GridStep grid_step_of(const Step& step);

// Some lines and columns of a grid.
[[nodiscard]] Extent extent_of(const kernels::Grid& grid, std::uint32_t first_line,
                               std::uint32_t lines, std::uint32_t first_column,
                               std::uint32_t columns, const Plan& plan);

}  // namespace corella::test
