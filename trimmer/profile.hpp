#pragma once

#include <vector>

#include "trimmer/lane.hpp"

namespace corella {

// Trims one graph on an idle lane, timing each stage and counting its edges.
[[nodiscard]] std::vector<StageProfile> profile_graph(gpu::Device& device, Lane& lane,
                                                      const Plan& plan, const Keys& keys,
                                                      const Goal& goal, const Ticket& ticket);

}  // namespace corella
