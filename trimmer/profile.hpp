#pragma once

#include <vector>

#include "trimmer/workspace.hpp"

namespace corella {

// Trims one graph on an idle workspace, timing each stage and counting its edges.
[[nodiscard]] std::vector<StageProfile> profile_graph(gpu::Device& device, Workspace& workspace,
                                                      const Plan& plan, const Keys& keys,
                                                      const Goal& goal, const GraphId& graph_id);

}  // namespace corella
