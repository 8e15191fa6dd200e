#include "trimmer/rounds/split_round.hpp"

#include <algorithm>

#include "kernels/shared_memory.hpp"
#include "trimmer/planning/rings.hpp"

namespace corella {
namespace {

// Of the rounds before the screen. In later ones a few more entries are stored loose.
constexpr double kUsualSurvivors = 0.74;

KernelRow trim_row(const PlanRequest& request, SplitRound::Output output, double surviving) {
  const Tuning& tuning = request.tuning;
  const bool hashes = output == SplitRound::Output::whole_survivors;
  KernelRow row{
      .name = "trim",
      .file = "kernels/rounds/trim.cl",
      .shared = kernels::TrimMemory::bytes,
      .geometry = request.geometry,
      .threads = tuning.trim_threads,
      .constants = {{"BITMAP_WORDS", request.geometry.fine_node_words()}, {"HASH_FAR_END", hashes}},
      .traffic = {.taken = {.bytes = 6, .operations = 100}, .kept = {.bytes = 6}}};
  RingWishes wishes{tuning.trim_quads, tuning.packet, request.geometry.lines(), kUsualSurvivors,
                    1.5};
  if (hashes) {
    row.threads = tuning.hash_threads;
    row.traffic.kept.hashes = 1;
    wishes = {tuning.hash_quads, tuning.packet, request.geometry.lines(), surviving, 1};
  }
  return with_rings(row, wishes, request);
}

}  // namespace

SplitRound SplitRound::plan(Draft& draft, const Splitting& splitting, Output output) {
  const unsigned round = splitting.round;
  const KernelId trim = draft.add_kernel(
      trim_row(draft.request, output,
               draft.survival.mean_after(round) / draft.survival.mean_after(round - 1)));
  return {splitting, trim, draft.add_table(),
          std::min(splitting.spread_for(draft, trim), draft.request.geometry.fine_bits)};
}

kernels::Grid SplitRound::schedule(Schedule& schedule, const LineLauncher& split,
                                   kernels::Grid out) const {
  const std::uint32_t all_lines = schedule.plan.geometry.lines();
  out = recounted(out, out_table, all_lines);
  const auto add_trim = [&](const kernels::Grid& fine, std::uint32_t first, std::uint32_t count) {
    schedule.add(trim, count << spread_bits,
                 {.in = fine,
                  .out = out,
                  .first_line = first,
                  .spread_bits = spread_bits,
                  .round = splitting.round},
                 1.0 * count / all_lines);
  };
  splitting.schedule(schedule, split, add_trim);
  return out;
}

}  // namespace corella
