#pragma once

#include "solver/pipeline.hpp"

namespace corella {

// Graphs of this family and size that are known to hold a 42-cycle.
[[nodiscard]] std::vector<GraphTask> known_graphs(const Puzzle& puzzle);
// The first of them, which the pipeline must find a cycle in.
[[nodiscard]] GraphTask self_test_graph(const Puzzle& puzzle);

// Solves that graph with the very kernels and buffers that will mine, in every workspace.
// Fails with Fault::self_test unless a proof comes out and no edge is dropped.
void self_test(Trimmer& trimmer, const Puzzle& puzzle);

}  // namespace corella
