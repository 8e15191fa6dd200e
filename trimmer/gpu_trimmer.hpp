#pragma once

#include <memory>

#include "gpu/compiler.hpp"
#include "trimmer/plan.hpp"

namespace corella {

// Compiles the plan's kernels and allocates its buffers on `device`, which the trimmer keeps alive.
[[nodiscard]] std::unique_ptr<Trimmer> make_gpu_trimmer(std::shared_ptr<gpu::Device> device,
                                                        const Plan& plan,
                                                        const gpu::CompileOptions& options);

}  // namespace corella
