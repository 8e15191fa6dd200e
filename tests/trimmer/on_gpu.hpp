#pragma once

#include <random>

#include "tests/fixtures.hpp"

namespace corella::test {

// Fails the test if an edge was dropped.
[[nodiscard]] std::vector<Edge> sorted_survivors(Trimmer& trimmer, const Keys& keys,
                                                 unsigned rounds);

// Gives a plan tables of `edges`.
[[nodiscard]] Plan peeling(Plan plan, unsigned after_rounds, std::uint32_t edges);

// The best of the plans with this opening that are `wanted`.
template <class Kind>
[[nodiscard]] std::optional<Plan> best_with(const std::vector<Plan>& plans,
                                            const std::function<bool(const Kind&)>& wanted = {}) {
  for (const Plan& plan : plans) {
    const Kind* const opening = std::get_if<Kind>(&plan.opening);
    if (opening != nullptr && (!wanted || wanted(*opening))) return plan;
  }
  return std::nullopt;
}

// A test of the kernels, with plans that take small graphs through every one of them.
class OnGpu : public OnDevice {
 protected:
  // The plans for any number of rounds from `fewest_rounds` on.
  [[nodiscard]] std::vector<Plan> plans_for(const Puzzle& puzzle,
                                            const std::function<void(DeviceLimits&)>& restrict = {},
                                            unsigned fewest_rounds = 1,
                                            const Tuning& tuning = {}) const;
  // A seeded one.
  [[nodiscard]] Plan plan_for(const Puzzle& puzzle, const Tuning& tuning = {}) const;
  // The posted plan for ever less memory, until its first round is in slices.
  [[nodiscard]] Plan sliced_plan(unsigned edge_bits = 14) const;
  [[nodiscard]] Plan wide_plan(unsigned edge_bits = 11, Tuning tuning = {},
                               std::uint32_t cuts = 9) const;
  [[nodiscard]] Plan posted_plan(unsigned edge_bits = 14, const Tuning& tuning = {.lean_rounds = 2},
                                 const std::function<void(DeviceLimits&)>& restrict = {}) const;
  // Cuckaroo's, for any number of rounds from `rounds` on.
  [[nodiscard]] Plan tiled_plan(unsigned edge_bits = 11, unsigned rounds = 3,
                                std::uint32_t slices = 1, const Tuning& tuning = {},
                                const std::function<void(DeviceLimits&)>& restrict = {}) const;
  // Its last round fills fine buckets, and so needs one more after it.
  [[nodiscard]] Plan splitting_plan(unsigned edge_bits, unsigned fewest_rounds) const;
  // For Cuckatoo, with a seeded opening unless the tuning asks for another.
  [[nodiscard]] Plan screened_plan(const Puzzle& puzzle = {11}, const Tuning& tuning = {},
                                   bool ends_split = false) const;
  [[nodiscard]] std::unique_ptr<Trimmer> trimmer_for(const Plan& plan) const;

  Keys random_keys() { return {random_(), random_(), random_(), random_()}; }

 private:
  std::mt19937_64 random_{20261225};
};

// Runs on a trimmer of each kind that the device has, the CPU too.
class OnEveryTrimmer : public OnGpu {
 protected:
  // The puzzles are C11, C14, CR11 and CR14.
  [[nodiscard]] std::vector<std::pair<Puzzle, std::unique_ptr<Trimmer>>> trimmers() const;
};

inline auto gpu_back_ends() { return testing::Values("opencl_cpu", "opencl_gpu", "cuda"); }
inline auto all_back_ends() { return testing::Values("cpu", "opencl_cpu", "opencl_gpu", "cuda"); }

}  // namespace corella::test
