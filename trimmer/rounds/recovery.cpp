#include "trimmer/rounds/recovery.hpp"

#include "kernels/shared_memory.hpp"

#include <algorithm>

namespace corella {
namespace {

constexpr std::uint64_t kFoundBytes = sizeof(std::uint32_t) * (1 + Recovery::kEdges);

std::uint32_t recovery_group_edges(const Geometry& geometry) {
  return 1U << std::min(16U, geometry.edge_bits);
}

}  // namespace

KernelRow Recovery::row(const PlanRequest& request) {
  return {
      .name = "recover",
      .file = "kernels/rounds/recover.cl",
      .shared = kernels::RecoveryMemory::bytes,
      .geometry = request.geometry,
      .threads = request.plain_threads(),
      .constants = {{"FILTER_WORDS", 2048},
                    {"GROUP_EDGES", recovery_group_edges(request.geometry)}},
      .traffic = {.swept = {.hashes = request.geometry.family == Family::cuckaroo ? 2.0 : 1.0}}};
}

Recovery::Recovery(gpu::Device& device, const gpu::Kernel& kernel, const Geometry& geometry)
    : kernel_{kernel},
      groups_{static_cast<std::uint32_t>(edge_count(geometry.edge_bits) /
                                         recovery_group_edges(geometry))},
      wanted_{device.allocate("recovery nodes", sizeof(std::uint32_t) * kNodes)},
      found_{device.allocate("recovered edges", kFoundBytes)},
      staging_{device.pin(kFoundBytes)},
      stream_{device.open_stream(gpu::Priority::urgent)} {}

RecoveredEdges Recovery::run(const Keys& keys, std::span<const std::uint32_t> u_nodes) {
  const std::scoped_lock lock{mutex_};
  const auto staging = staging_->as<std::uint32_t>();
  RecoveredEdges recovered;
  while (!u_nodes.empty()) {
    const auto count = static_cast<std::uint32_t>(std::min<std::size_t>(u_nodes.size(), kNodes));
    std::ranges::copy(u_nodes.first(count), staging.begin());
    u_nodes = u_nodes.subspan(count);

    stream_->upload(std::as_bytes(staging.first(count)), *wanted_);
    stream_->fill(*found_, sizeof(std::uint32_t), 0);
    stream_->launch(kernel_, groups_,
                    {gpu::by_value(keys), wanted_->as_argument(), gpu::by_value(count),
                     found_->as_argument(), gpu::by_value(kEdges)});
    stream_->download(*found_, staging_->bytes());
    stream_->finish();  // an event could come a whole graph later, and the share go stale

    const auto found = staging.subspan(1, std::min(staging[0], kEdges));
    recovered.indices.insert(recovered.indices.end(), found.begin(), found.end());
    recovered.dropped += staging[0] - found.size();
  }
  return recovered;
}

}  // namespace corella
