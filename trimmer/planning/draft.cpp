#include "trimmer/planning/draft.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kDriverSharedBytes = 64;  // NVIDIA's OpenCL keeps a little for itself
constexpr std::uint32_t kResidentThreads =
    1024;  // every card holds so many, with 64 registers each

}  // namespace

std::uint32_t Brief::most_shared_bytes() const {
  return limits.group.shared_bytes - std::min(kDriverSharedBytes, limits.group.shared_bytes);
}

std::uint32_t Brief::threads_for(std::uint32_t wanted) const {
  return std::min(wanted, std::bit_floor(limits.group.threads));
}

std::uint32_t Brief::plain_threads() const { return threads_for(std::min(256U, geometry.cells())); }

Room Groundwork::room_after_filter(unsigned round) const {
  // A Bloom filter lets some edges through; count only one of its rounds in two.
  const unsigned effective = std::min(round - 1, std::max(last_exact_round, round / 2));
  return Room::of(survival.room_after(effective, geometry.cells()));
}

std::uint32_t Groundwork::most_edges_after(unsigned all_rounds) const {
  // Over a whole graph, count three of a Bloom filter's rounds in four.
  const unsigned exact = std::min(all_rounds, last_exact_round);
  const unsigned effective = exact + ((all_rounds - exact) * 3 / 4);
  return survival.room_after(effective, 1, effective + 1);
}

KernelId Draft::add_kernel(KernelRow row) {
  const GroupLimits& group = brief.limits.group;
  const std::uint32_t shared_bytes = row.shared_bytes();
  if (shared_bytes > brief.most_shared_bytes()) {
    throw Error{Fault::out_of_memory,
                "the {} kernel needs {} of shared memory for {}, and may use {}. Raise "
                "--shared-memory: 32KiB is enough for every graph.",
                row.name,
                size_text(shared_bytes + kDriverSharedBytes),
                name_of(geometry.puzzle()),
                size_text(group.shared_bytes)};
  }
  row.resident_groups =
      std::clamp(std::min(kResidentThreads / row.threads, group.shared_bytes / (shared_bytes + 1)),
                 1U, row.resident_groups);
  const auto id = static_cast<KernelId>(std::ranges::find(kernels, row) - kernels.begin());
  if (id == kernels.size()) kernels.push_back(std::move(row));
  return id;
}

std::uint32_t Draft::add_counts(std::uint32_t words) {
  return std::exchange(counts_words, counts_words + words);
}

}  // namespace corella
