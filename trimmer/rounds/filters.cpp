#include "trimmer/rounds/filters.hpp"

#include <algorithm>

namespace corella {
namespace {

// Gives a row a filter of `bytes`, or of what its other shared memory leaves.
KernelRow with_filter(KernelRow row, std::uint32_t bytes, const Brief& brief) {
  row.threads = brief.threads_for(std::min(row.threads, std::max(32U, 4 * brief.geometry.lines())));
  const std::uint32_t most = brief.most_shared_bytes();
  const std::uint32_t spare = most - std::min(most, row.define("FILTER_WORDS", 0).shared_bytes());
  return row.define("FILTER_WORDS", std::max(1U, std::min(bytes, spare) / 16) * 4);
}

// A quarter of a bit for each node of a line. That is a line of the graph, even where the kernel
// works on names, since the edges in it are as many.
std::uint32_t ample_filter_bytes(const Geometry& geometry) {
  return std::max(128U, (1U << geometry.offset_bits()) / 32);
}

KernelRow any_sieve_row(const Brief& brief, bool exact, std::uint32_t cuts,
                        std::uint32_t filter_bytes) {
  return with_filter({.name = "sieve",
                      .file = "kernels/rounds/sieve.cl",
                      .geometry = brief.geometry,
                      .threads = brief.tuning.sieve_threads,
                      .constants = {{"EXACT", exact}, {"CUTS", cuts}, {"UNUSED_WORDS", 0}},
                      .traffic = {.taken = {.bytes = 10, .operations = 70}, .kept = {.bytes = 6}}},
                     filter_bytes, brief);
}

}  // namespace

KernelRow sieve_row(const Draft& draft) {
  return any_sieve_row(draft.brief, false, 1, ample_filter_bytes(draft.geometry));
}

KernelRow tail_row(const Draft& draft) {
  const Brief& brief = draft.brief;
  return with_filter(
      {.name = "tail",
       .file = "kernels/rounds/tail.cl",
       .geometry = brief.geometry,
       .threads = brief.tuning.tail_threads,
       .constants = {{"EXACT", 0}, {"UNUSED_WORDS", 0}},
       .traffic = {.taken = {.bytes = 6, .operations = 150}, .kept = {.bytes = 6}}},
      std::min(ample_filter_bytes(draft.geometry), 1024 * brief.tuning.tail_filter_kib), brief);
}

KernelRow wide_sieve_row(const Brief& brief, std::uint32_t cuts) {
  const Geometry& geometry = brief.geometry;
  KernelRow row =
      any_sieve_row(brief, true, cuts, ((1U << geometry.offset_bits()) / cuts / 8) + 24);
  // Each cell takes as long as some seventy edges, and cut lines have many.
  row.traffic.swept.operations =
      4800.0 * cuts * cuts * geometry.cells() / static_cast<double>(edge_count(geometry.edge_bits));
  return row;
}

KernelRow named_sieve_row(const Brief& brief) {
  const Geometry& names = brief.geometry;
  KernelRow row = any_sieve_row(brief, true, 1, (1U << names.offset_bits()) / 8);
  const std::uint32_t used_words = row.constant("FILTER_WORDS") / names.fines();
  return row.define("UNUSED_WORDS", names.fine_node_words() - used_words);
}

}  // namespace corella
