#pragma once

#include <filesystem>
#include <memory>

#include "gpu/device.hpp"
#include "support/clock.hpp"

namespace corella::gpu {

struct CompileOptions {
  std::filesystem::path cache_folder;  // empty: no cache
  std::filesystem::path keep_folder;   // where to leave each kernel's source, PTX and log
  bool line_info = false;
  std::uint64_t most_cached_bytes = std::uint64_t{256} << 20;  // over a thousand kernels
  // For another process that is compiling the same kernel, since its driver may have hung.
  Duration longest_wait = std::chrono::minutes{1};
};

// Compiles through a cache on disk. Whatever is wrong with the cache costs only a recompile.
[[nodiscard]] std::unique_ptr<Kernel> build_kernel(Device& device, const KernelSource& source,
                                                   const CompileOptions& options);

}  // namespace corella::gpu
