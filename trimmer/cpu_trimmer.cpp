#include "trimmer/cpu_trimmer.hpp"

#include <algorithm>
#include <bit>

#include "support/clock.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "trimmer/planning/survival.hpp"

namespace corella {
namespace {

class Bitmap {
 public:
  Bitmap(unsigned size_bits, bool value) : words_(edge_count(size_bits) / 64, value ? ~0ULL : 0) {}

  void clear() { std::ranges::fill(words_, 0); }
  void set(std::uint64_t bit) { words_[bit / 64] |= 1ULL << (bit % 64); }
  void reset_if(bool condition, std::uint64_t bit) {
    words_[bit / 64] &= ~(std::uint64_t{condition} << (bit % 64));
  }
  [[nodiscard]] bool test(std::uint64_t bit) const {
    return ((words_[bit / 64] >> (bit % 64)) & 1) != 0;
  }

  void for_each_set(const std::stop_token& stop, auto visit) const {
    for (std::size_t word = 0; word < words_.size() && !stop.stop_requested(); ++word) {
      for (auto bits = words_[word]; bits != 0; bits &= bits - 1) {
        visit((64 * word) + static_cast<unsigned>(std::countr_zero(bits)));
      }
    }
  }

 private:
  std::vector<std::uint64_t> words_;
};

class CpuTrimmer final : public Trimmer {
 public:
  CpuTrimmer(const Puzzle& puzzle, unsigned rounds) : puzzle_{puzzle}, rounds_{rounds} {}

  [[nodiscard]] unsigned concurrency() const override { return 1; }
  [[nodiscard]] unsigned rounds() const override { return rounds_; }
  [[nodiscard]] std::uint64_t memory_bytes() const override {
    return (edge_count(puzzle_.edge_bits) + edge_count(spot_bits())) / 8;
  }
  [[nodiscard]] std::string description() const override {
    return formatted("{}, the reference trimmer on one thread", size_text(memory_bytes()));
  }

  std::optional<Survivors> trim(const Keys& keys, const Goal& goal,
                                std::stop_token abandon) override {
    Graph graph{keys, puzzle_};
    Bitmap alive{puzzle_.edge_bits, true};
    Bitmap spots{spot_bits(), false};
    for (unsigned round = 0; round < goal.rounds && !abandon.stop_requested(); ++round) {
      const auto spot = [&](std::uint64_t edge) {
        return spot_of(puzzle_.family, graph.node(edge, round % 2));
      };
      spots.clear();
      alive.for_each_set(abandon, [&](std::uint64_t edge) { mark(spots, spot(edge)); });
      alive.for_each_set(
          abandon, [&](std::uint64_t edge) { alive.reset_if(!spots.test(spot(edge) ^ 1), edge); });
    }
    Survivors survivors;
    alive.for_each_set(abandon,
                       [&](std::uint64_t edge) { survivors.edges.push_back(graph.edge(edge)); });
    if (abandon.stop_requested()) return std::nullopt;
    return survivors;
  }

  RecoveredEdges recover(const Keys& keys, std::span<const std::uint32_t> u_nodes) override {
    RecoveredEdges recovered;
    Graph graph{keys, puzzle_};
    for (std::uint64_t edge = 0; edge < edge_count(puzzle_.edge_bits); ++edge) {
      if (std::ranges::binary_search(u_nodes, graph.node(edge, 0))) {
        recovered.indices.push_back(static_cast<std::uint32_t>(edge));
      }
    }
    return recovered;
  }

  std::vector<StageProfile> profile(const Keys& keys, const Goal& goal) override {
    const Time start = Clock::now();
    static_cast<void>(trim(keys, goal, {}));
    return {{.name = formatted("trim 1-{}", goal.rounds),
             .milliseconds = in_milliseconds(Clock::now() - start),
             .edges = edge_count(puzzle_.edge_bits)}};
  }

 private:
  [[nodiscard]] unsigned spot_bits() const {
    return puzzle_.edge_bits + (puzzle_.family == Family::cuckaroo ? 1 : 0);
  }
  // In Cuckaroo, a node's second edge marks the other spot.
  void mark(Bitmap& spots, std::uint64_t spot) const {
    spots.set(puzzle_.family == Family::cuckaroo && spots.test(spot) ? spot + 1 : spot);
  }

  Puzzle puzzle_;
  unsigned rounds_;
};

}  // namespace

std::unique_ptr<Trimmer> make_cpu_trimmer(const Puzzle& puzzle, unsigned fixed_rounds) {
  return std::make_unique<CpuTrimmer>(puzzle, rounds_for(puzzle.edge_bits, fixed_rounds).count);
}

}  // namespace corella
