#include "trimmer/planning/kernel_row.hpp"

#include <algorithm>

namespace corella {
namespace {

constexpr auto kConstantName = &kernels::Constants::value_type::first;

kernels::Constants all_constants_of(const KernelRow& row) {
  kernels::Constants all{{"EDGE_BITS", row.geometry.edge_bits},
                         {"LINE_BITS", row.geometry.line_bits},
                         {"FINE_BITS", row.geometry.fine_bits},
                         {"LINES", row.geometry.lines()},
                         {"FINES", row.geometry.fines()},
                         {"THREADS", row.threads},
                         {"RESIDENT_GROUPS", row.resident_groups},
                         {"CUCKAROO", row.geometry.family == Family::cuckaroo}};
  std::ranges::copy(row.constants, std::back_inserter(all));
  return all;
}

}  // namespace

std::uint32_t KernelRow::constant(std::string_view constant_name) const {
  return kernels::value_of(constants, constant_name);
}

KernelRow& KernelRow::define(std::string_view constant_name, std::uint32_t value) {
  auto found = std::ranges::find(constants, constant_name, kConstantName);
  if (found == constants.end()) found = constants.emplace(found, constant_name, 0);
  found->second = value;
  return *this;
}

std::uint32_t KernelRow::shared_bytes() const {
  return shared != nullptr ? shared(all_constants_of(*this)) : 0;
}

gpu::KernelSource KernelRow::source(unsigned arena_parts) const {
  auto all = all_constants_of(*this);
  all.insert(all.end(), {{"SHARED_BYTES", shared_bytes()}, {"ARENA_PARTS", arena_parts}});
  return {std::string{name}, kernels::source_of(file, all), threads, shared_bytes()};
}

}  // namespace corella
