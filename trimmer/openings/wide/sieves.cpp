#include "trimmer/openings/wide/sieves.hpp"

#include "kernels/shared_memory.hpp"
#include "trimmer/planning/filter.hpp"

namespace corella {
namespace {

KernelRow sieve_row(const PlanRequest& request, std::uint32_t cuts, std::uint32_t filter_bytes) {
  return with_filter({.name = "sieve",
                      .file = "kernels/openings/wide/sieve.cl",
                      .shared = kernels::SieveMemory::bytes,
                      .geometry = request.geometry,
                      .threads = request.tuning.sieve_threads,
                      .constants = {{"CUTS", cuts}, {"UNUSED_WORDS", 0}},
                      .traffic = {.taken = {.bytes = 10, .operations = 70}, .kept = {.bytes = 6}}},
                     filter_bytes, request);
}

}  // namespace

KernelRow wide_sieve_row(const PlanRequest& request, std::uint32_t cuts) {
  const Geometry& geometry = request.geometry;
  KernelRow row = sieve_row(request, cuts, ((1U << geometry.offset_bits()) / cuts / 8) + 24);
  // Each cell takes as long as some seventy edges, and cut lines have many.
  row.traffic.swept.operations =
      4800.0 * cuts * cuts * geometry.cells() / static_cast<double>(edge_count(geometry.edge_bits));
  return row;
}

KernelRow named_sieve_row(const PlanRequest& request) {
  const Geometry& names = request.geometry;
  KernelRow row = sieve_row(request, 1, (1U << names.offset_bits()) / 8);
  const std::uint32_t used_words = row.constant("FILTER_WORDS") / names.fines();
  return row.define("UNUSED_WORDS", names.fine_node_words() - used_words);
}

}  // namespace corella
