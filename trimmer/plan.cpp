#include "trimmer/plan.hpp"

#include <algorithm>

#include "kernels/sources.hpp"
#include "support/format.hpp"
#include "support/text.hpp"
#include "trimmer/survival.hpp"

namespace corella {

Stage Plan::seed_of(unsigned round) const {
  if (round > 1) return Stage::seed_alive;
  return exact_rounds[0].slices.size() > 1 ? Stage::seed_slice : Stage::seed;
}

Stage Plan::trim_of(unsigned round) const {
  if (round <= lean_rounds) return Stage::trim_lean;
  return round == lean_rounds + 1 ? Stage::trim_hash : Stage::trim;
}

bool Plan::uses(Stage stage) const {
  if (stage == Stage::seed || stage == Stage::seed_slice) return stage == seed_of(1);
  const bool lean =
      stage == Stage::seed_alive || stage == Stage::trim_lean || stage == Stage::strike;
  return !lean || lean_rounds > 0;
}

Room Plan::tail_room(unsigned after_rounds) const {
  // Cells only shrink, so the first room would last; but a smaller grid stays in the cache.
  const unsigned effective = after_rounds / 2;
  if (effective <= exact_rounds.size()) return tail;
  return std::min(tail, Room::of(room_for(geometry.edge_bits, effective, geometry.cells(), 1)));
}

std::uint32_t Plan::survivor_room(unsigned after_rounds) const {
  const auto room_after = [&](unsigned all) {
    // The tail's filter lets some edges through; count only three of its rounds in four.
    const auto exact = std::min(all, static_cast<unsigned>(exact_rounds.size()));
    const unsigned effective = exact + ((all - exact) * 3 / 4);
    return room_for(geometry.edge_bits, effective, 1, effective + 1);
  };
  return std::min(room_after(after_rounds), room_after(rounds.fewest));
}

std::uint32_t Plan::table_start(std::size_t table) const {
  return kernels::kTallyWords + (static_cast<std::uint32_t>(table) * 2 * geometry.cells());
}

std::uint64_t Plan::counts_bytes() const {
  return std::uint64_t{4} * table_start((3 * exact_rounds.size()) + 2);
}

std::uint64_t Plan::alive_bytes() const {
  return lean_rounds > 0 ? edge_count(geometry.edge_bits) / 8 : 0;
}

std::uint64_t Plan::memory_bytes() const {
  constexpr std::uint64_t kFlagBytes = 16;
  const std::uint64_t lane = arena_bytes() + counts_bytes() + survivor_bytes() + kFlagBytes;
  return (lanes * lane) + (std::uint64_t{4} * (kRecoveryNodes + kRecoveryEdges + 1));
}

std::string Plan::description() const {
  std::vector<std::string> slices;
  for (unsigned round = 0; round <= lean_rounds; ++round) {
    slices.push_back(std::to_string(exact_rounds[round].slices.size()));
  }
  const auto shared = std::ranges::max(shapes, {}, &Shape::shared_bytes).shared_bytes;
  return formatted("{}, {} shared; lanes {}, lean rounds {}, slices {}, tail from round {}",
                   size_text(memory_bytes()), size_text(shared), lanes, lean_rounds,
                   join(slices, "+"), exact_rounds.size() + 1);
}

}  // namespace corella
