#include "trimmer/planning/draft.hpp"

#include <algorithm>
#include <bit>

#include "support/error.hpp"
#include "support/text.hpp"

namespace corella {
namespace {

constexpr std::uint32_t kDriverSharedBytes = 64;    // NVIDIA's OpenCL keeps a little for itself
constexpr std::uint32_t kGroupReserveBytes = 1024;  // which CUDA adds to each group
// Every card holds so many, with 64 registers each.
constexpr std::uint32_t kResidentThreads = 1024;

}  // namespace

std::uint32_t PlanRequest::most_shared_bytes() const {
  return limits.group.shared_bytes - std::min(kDriverSharedBytes, limits.group.shared_bytes);
}

std::uint32_t PlanRequest::shared_bytes_of_two() const {
  // So low a limit is the driver's, and a multiprocessor has room for two such groups.
  if (limits.group.shared_bytes <= 48 * 1024) return most_shared_bytes();
  return (limits.group.shared_bytes - kGroupReserveBytes) / 2;
}

std::uint32_t PlanRequest::threads_for(std::uint32_t wanted) const {
  return std::min(wanted, std::bit_floor(limits.group.threads));
}

std::uint32_t PlanRequest::plain_threads() const {
  return threads_for(std::min(256U, geometry.cells()));
}

Room PlanCore::room_after_filter(unsigned round) const {
  // A Bloom filter lets some edges through; count only one of its rounds in two.
  const unsigned effective = std::min(round - 1, std::max(last_exact_round, round / 2));
  return cell_room_after(effective);
}

std::uint32_t PlanCore::most_edges_after(unsigned all_rounds) const {
  // Over a whole graph, count three of a Bloom filter's rounds in four.
  const unsigned exact = std::min(all_rounds, last_exact_round);
  const unsigned effective = exact + ((all_rounds - exact) * 3 / 4);
  return survival.room_after(effective, 1, effective + 1);
}

KernelId Draft::add_kernel(KernelRow row) {
  const GroupLimits& group = request.limits.group;
  const std::uint32_t shared_bytes = row.shared_bytes();
  if (shared_bytes > request.most_shared_bytes()) {
    throw Error{Fault::out_of_memory,
                "the {} kernel needs {} of shared memory for {}, and may use {}. Raise "
                "--shared-memory: 32KiB is enough for every graph.",
                row.name,
                size_text(shared_bytes + kDriverSharedBytes),
                name_of(geometry.puzzle()),
                size_text(group.shared_bytes)};
  }
  const Traffic& traffic = row.traffic;
  const bool hashes =
      traffic.swept.hashes + traffic.scanned.hashes + traffic.taken.hashes + traffic.kept.hashes >
      0;
  // Cuckaroo's seed has too few issue slots to spare for the second.
  const unsigned most_multiplied = geometry.family == Family::cuckaroo ? 1 : 2;
  row.define("MULTIPLIED_ROTATIONS",
             hashes ? std::min(request.tuning.multiplied_rotations, most_multiplied) : 0);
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
