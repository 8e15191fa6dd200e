#include "trimmer/schedule.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "trimmer/survival.hpp"

namespace corella {
namespace {

using kernels::Grid;

constexpr unsigned kMostRoundsForOnePeel = 48;

// The same cells, as the other side sees them.
Grid transposed(Grid grid) {
  std::swap(grid.line_stride, grid.cross_stride);
  std::swap(grid.count_line_stride, grid.count_cross_stride);
  return grid;
}

class Scheduler {
 public:
  Scheduler(const Plan& plan, unsigned lanes)
      : plan_{plan},
        lines_{plan.geometry.lines()},
        multiprocessors_{std::max(1U, plan.multiprocessors / lanes)} {}

  std::vector<Step> run(unsigned rounds) {
    const bool peeled = plan_.peel && rounds > plan_.peel->after_rounds;
    for (round_ = 1; round_ <= (peeled ? plan_.peel->after_rounds : rounds); ++round_) {
      if (plan_.wide && round_ == 1) {
        wide_seeding_round(*plan_.wide);
      } else if (round_ <= plan_.lean_rounds + 1) {
        seeding_round();
      } else if (round_ <= plan_.split_rounds.size()) {
        const Grid out = rewritten(cells_);
        split_and_trim(cells_, out, 0, lines_);
        cells_ = transposed(out);
      } else if (round_ > plan_.split_rounds.size() + 1 && round_ <= plan_.last_sieve_round) {
        sieve_round();
      } else {
        tail_round();
      }
    }
    const Grid survivors{.capacity = plan_.survivor_room(rounds)};
    if (peeled) {
      peel(*plan_.peel, rounds, survivors);
    } else {
      add_threads(Stage::gather, plan_.geometry.cells(), {.in = cells_, .out = survivors});
    }
    return std::move(steps_);
  }

 private:
  enum Table : std::uint8_t { kSeeded, kFine, kOut };

  [[nodiscard]] const RoundPlan& this_round() const { return plan_.split_rounds[round_ - 1]; }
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
            .count_line_stride = lines_,
            .count_cross_stride = 1,
            .capacity = room.entries};
  }

  // The same memory, for this round's trim to fill afresh.
  [[nodiscard]] Grid rewritten(Grid cells) const {
    cells.counts = plan_.table_start(table(kOut));
    cells.count_line_stride = lines_;
    cells.count_cross_stride = 1;
    return cells;
  }

  // The same cells, with the table that this late round's survivors are counted in.
  [[nodiscard]] Grid recounted(Grid cells) const {
    const std::uint32_t lines = plan_.lines_in(round_);
    const bool wide = lines > lines_;
    const unsigned turn = round_ % 2;
    cells.counts = wide ? plan_.wide_table_start(turn)
                        : plan_.table_start((3 * plan_.split_rounds.size()) + turn);
    // Wide tables are too large for the cache, and are read twice: they lie in the reader's order.
    cells.count_line_stride = wide ? 1 : lines_;
    cells.count_cross_stride = wide ? lines : 1;
    return cells;
  }

  // A fresh grid for this late round's survivors, in the area that its edges are not in.
  [[nodiscard]] Grid moved() const {
    const std::uint64_t offset = cells_.offset == 0 ? plan_.second_area() : 0;
    return recounted(grid(offset, 0, plan_.lines_in(round_ + 1), 0, plan_.room_after(round_)));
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

  void add_threads(Stage stage, std::uint32_t threads, const kernels::StepArguments& arguments) {
    add(stage, ((threads - 1) / plan_.shape(stage).threads) + 1, arguments);
  }

  void seeding_round() {
    const auto& round = this_round();
    const bool lean = round_ <= plan_.lean_rounds;
    const Grid whole_edges = grid(0, 0, lines_, table(kOut), plan_.whole);
    std::uint32_t first = 0;
    for (const std::uint32_t lines : round.slices) {
      const std::uint64_t offset = lean ? 0 : plan_.whole.bytes(std::uint64_t{first} * lines_);
      Grid seeded = grid(offset, first, lines_, table(kSeeded), round.seeded);
      std::swap(seeded.count_line_stride, seeded.count_cross_stride);  // into the writer's order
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

  void wide_seeding_round(const WidePlan& wide) {
    const std::uint32_t lines = plan_.geometry.wide_lines();
    const std::uint32_t groups = std::min(multiprocessors_, lines);
    // Each group hashes a line into the place of the one that it took before.
    Grid seeded =
        grid(wide.seeded.bytes(std::uint64_t{groups} * lines_), 0, lines_, 0, wide.seeded);
    seeded.counts = plan_.wide_table_start(1);
    Grid sieved = seeded;
    sieved.counts = plan_.wide_table_start(0);
    const Grid hashed =
        recounted(grid(0, 0, lines_ * (wide.seeded.entries / wide.hashed.entries), 0, wide.hashed));

    add(Stage::wide_seed, std::min(groups, lines_), {.out = transposed(seeded)});
    add(Stage::sieve_exact, groups,
        {.in = seeded, .out = sieved, .lines = lines, .crosses = lines_, .merged = 1});
    add(Stage::wide_hash, groups, {.in = sieved, .out = hashed});
    cells_ = transposed(hashed);
  }

  void sieve_round() {
    const std::uint32_t lines = plan_.lines_in(round_);
    const std::uint32_t crosses = plan_.lines_in(round_ - 1);
    const std::uint32_t merged = crosses / plan_.lines_in(round_ + 1);
    const Grid out = merged > 1 ? moved() : recounted(cells_);
    add(round_ <= plan_.last_exact_round() ? Stage::sieve_exact : Stage::sieve,
        std::min(multiprocessors_, lines),
        {.in = cells_, .out = out, .lines = lines, .crosses = crosses, .merged = merged});
    cells_ = transposed(out);
  }

  void tail_round() {
    const Grid out = moved();
    // A team loads four entries a thread at a time; there are never more teams than cells.
    const auto thread_bits =
        static_cast<unsigned>(std::countr_zero(plan_.shape(Stage::tail).threads));
    const unsigned narrowest = thread_bits - std::min(thread_bits, plan_.geometry.line_bits);
    const unsigned team_bits = std::clamp(std::max(cell_size_bits(), 3U) - 3, narrowest, 5U);
    add(Stage::tail, lines_, {.in = cells_, .out = out, .lines = lines_, .spread_bits = team_bits});
    cells_ = transposed(out);
  }

  void peel(const PeelPlan& peel, unsigned rounds, const Grid& survivors) {
    const Grid web{.offset = peel.offset, .capacity = peel.edges};
    add_threads(Stage::peel_clear, peel.edges, {.out = web});
    add_threads(Stage::peel_link, plan_.geometry.cells(), {.in = cells_, .out = web});
    // A launch gets as far as the next fork, and paths fork more rarely as the rounds go on.
    for (; round_ <= rounds; round_ += std::min((round_ + 2) / 3, kMostRoundsForOnePeel)) {
      add_threads(Stage::peel, peel.edges, {.in = web});
    }
    round_ = rounds;
    add_threads(Stage::peel_gather, peel.edges, {.in = web, .out = survivors});
  }

  const Plan& plan_;
  std::uint32_t lines_;
  std::uint32_t multiprocessors_;
  unsigned round_ = 0;
  Grid cells_{};  // as the next round reads them
  std::vector<Step> steps_;
};

}  // namespace

std::vector<Step> schedule(const Plan& plan, unsigned rounds, unsigned lanes) {
  return Scheduler{plan, lanes}.run(rounds);
}

}  // namespace corella
