#include "trimmer/schedule.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "trimmer/survival.hpp"

namespace corella {
namespace {

using kernels::Grid;

// The same cells, as the other side sees them.
Grid transposed(Grid grid) {
  std::swap(grid.line_stride, grid.cross_stride);
  return grid;
}

class Scheduler {
 public:
  explicit Scheduler(const Plan& plan) : plan_{plan}, lines_{plan.geometry.lines()} {}

  std::vector<Step> run(unsigned rounds) {
    for (round_ = 1; round_ <= rounds; ++round_) {
      if (round_ <= plan_.lean_rounds + 1) {
        seeding_round();
      } else if (round_ <= plan_.exact_rounds.size()) {
        const Grid out = rewritten(cells_);
        split_and_trim(cells_, out, 0, lines_);
        cells_ = transposed(out);
      } else {
        tail_round();
      }
    }
    add(Stage::gather, plan_.geometry.cells() / plan_.shape(Stage::gather).threads,
        {.in = cells_, .out = {.capacity = plan_.survivor_room(rounds)}});
    return std::move(steps_);
  }

 private:
  enum Table : std::uint8_t { kSeeded, kFine, kOut };

  [[nodiscard]] const RoundPlan& this_round() const { return plan_.exact_rounds[round_ - 1]; }
  [[nodiscard]] std::size_t table(Table which) const {
    return (3 * std::size_t{round_ - 1}) + which;
  }

  // Line after line from `offset`, starting with `first_line`.
  [[nodiscard]] Grid grid(std::uint64_t offset, std::uint32_t first_line, std::uint32_t width,
                          std::size_t counts_table, Room room) const {
    return {.offset = offset / plan_.arena_parts,
            .line_stride = width,
            .cross_stride = 1,
            .origin = first_line * width,
            .counts = plan_.table_start(counts_table),
            .capacity = room.entries};
  }

  // The same memory, for this round's trim to fill afresh.
  [[nodiscard]] Grid rewritten(Grid cells) const {
    cells.counts = plan_.table_start(table(kOut));
    return cells;
  }

  [[nodiscard]] unsigned cell_size_bits() const {
    const double edges = expected_edges(plan_.geometry.edge_bits, round_ - 1);
    return static_cast<unsigned>(
        std::bit_width(static_cast<std::uint32_t>(edges / plan_.geometry.cells())));
  }

  void add(Stage stage, std::uint32_t groups, kernels::StepArguments arguments) {
    arguments.round = round_;
    arguments.alive_offset = plan_.alive_offset() / plan_.arena_parts;
    steps_.push_back({stage, groups, arguments});
  }

  void seeding_round() {
    const auto& round = this_round();
    const bool lean = round_ <= plan_.lean_rounds;
    const Grid whole_edges = grid(0, 0, lines_, table(kOut), plan_.whole);
    std::uint32_t first = 0;
    for (const std::uint32_t lines : round.slices) {
      const std::uint64_t offset = lean ? 0 : plan_.whole.bytes(std::uint64_t{first} * lines_);
      const Grid seeded = grid(offset, first, lines_, table(kSeeded), round.seeded);
      add(plan_.seed_of(round_), lines_ << round.seed_spread,
          {.out = transposed(seeded),
           .first_line = first,
           .lines = lines,
           .spread_bits = round.seed_spread});
      if (lean) {
        split_and_trim(seeded, rewritten(seeded), first, lines);
        const unsigned spread = std::max(cell_size_bits(), 13U) - 13;
        add(Stage::strike, (lines_ * lines) << spread,
            {.in = transposed(rewritten(seeded)),
             .first_line = first,
             .lines = lines,
             .spread_bits = spread});
      } else {
        split_and_trim(seeded, whole_edges, first, lines);
      }
      first += lines;
    }
    cells_ = transposed(whole_edges);
  }

  void split_and_trim(const Grid& in, const Grid& out, std::uint32_t first_line,
                      std::uint32_t line_count) {
    const auto& round = this_round();
    const std::uint32_t end = first_line + line_count;
    for (std::uint32_t first = first_line; first < end; first += round.lines_at_once) {
      const std::uint32_t lines = std::min(round.lines_at_once, end - first);
      const Grid fine =
          grid(round.scratch_offset, first, plan_.geometry.fines(), table(kFine), round.fine);
      add(Stage::split, lines << round.split_spread,
          {.in = in,
           .out = fine,
           .first_line = first,
           .lines = lines,
           .spread_bits = round.split_spread});
      add(plan_.trim_of(round_), lines << round.trim_spread,
          {.in = fine,
           .out = out,
           .first_line = first,
           .lines = lines,
           .spread_bits = round.trim_spread});
    }
  }

  void tail_round() {
    const std::size_t turn = (round_ - plan_.exact_rounds.size()) % 2;
    const Grid out = grid(turn * plan_.whole_bytes(), 0, lines_,
                          (3 * plan_.exact_rounds.size()) + turn, plan_.tail_room(round_));
    // A team loads four entries a thread at a time; there are never more teams than cells.
    const auto thread_bits =
        static_cast<unsigned>(std::countr_zero(plan_.shape(Stage::tail).threads));
    const unsigned narrowest = thread_bits - std::min(thread_bits, plan_.geometry.line_bits);
    const unsigned team_bits = std::clamp(std::max(cell_size_bits(), 3U) - 3, narrowest, 5U);
    add(Stage::tail, lines_, {.in = cells_, .out = out, .lines = lines_, .spread_bits = team_bits});
    cells_ = transposed(out);
  }

  const Plan& plan_;
  std::uint32_t lines_;
  unsigned round_ = 0;
  Grid cells_{};  // as the next round reads them
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> schedule(const Plan& plan, unsigned rounds) {
  return Scheduler{plan}.run(rounds);
}

}  // namespace corella
