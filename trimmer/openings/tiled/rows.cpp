#include "trimmer/openings/tiled/rows.hpp"

#include "kernels/shared_memory.hpp"

#include <algorithm>
#include <bit>

namespace corella {
namespace {

// As in kernels/openings/tiled/cuts.cl.
constexpr unsigned kTopBits = 16;
constexpr std::uint32_t kMostCutNodes = 1U << 19;

constexpr std::uint32_t kFewestCuts = 2;  // of a line, so that small graphs have them too
constexpr std::uint32_t kMostCuts = 24;
constexpr std::uint32_t kFewestThreads = 32;
constexpr std::uint32_t kVectorWords = 4;
constexpr std::uint32_t kHeaderBytes = 16;  // ahead of the bitmap
constexpr std::uint32_t kStagedBytes = 8;

std::uint32_t in_vectors(std::uint64_t words) {
  return static_cast<std::uint32_t>(round_up(words, kVectorWords));
}

std::uint32_t node_words_of(const Geometry& geometry, std::uint32_t cuts) {
  return in_vectors(divide_up(nodes_in_a_cut(geometry, cuts), 32));
}

// The share of the nodes that so many neighbouring bins hold, at most.
double share_of(std::uint32_t some, std::uint32_t bins, const Geometry& geometry) {
  const std::uint64_t tops = 1U << std::min(kTopBits, geometry.edge_bits);
  return std::min(1.0,
                  static_cast<double>(divide_up(some * tops, bins)) / static_cast<double>(tops));
}

// Room for those of a tile's edges that come with this chance. If it is their chance to survive,
// they vary more: edges that meet live together, and the cuts differ a little in how many do.
std::uint32_t staging_for(std::uint32_t tile, double chance, bool to_survive) {
  const double room =
      room_for(tile * chance, (to_survive ? 1.5 : 1) * tile * chance * (1 - chance));
  return in_vectors(std::min(tile, static_cast<std::uint32_t>(room) + 1));
}

// At most.
double share_surviving(const Draft& draft, unsigned round) {
  return std::min(1.0, draft.survival.room_after(round, 1) / draft.survival.mean_after(round - 1));
}

std::uint32_t tile_of(const KernelRow& row) { return 4 * row.constant("QUADS") * row.threads; }

// Returns false if the tile is as small as can be.
bool shrink_tile(KernelRow& row) {
  const std::uint32_t quads = row.constant("QUADS");
  if (quads * row.threads <= kFewestThreads) return false;
  if (quads == 1) row.threads /= 2;
  row.define("QUADS", std::max(1U, quads - 1));
  return true;
}

// Gives a row the fewest windows over `wanted_bins` whose edges have room in `bytes`, and a staging
// area that takes all of those. Each of the tile's edges reaches the sorter with a chance of
// `surviving`.
KernelRow with_sorter(KernelRow row, std::uint32_t bytes, std::uint32_t wanted_bins,
                      std::uint32_t tile, double surviving) {
  for (std::uint32_t windows = 1;; ++windows) {
    const std::uint32_t window_bins = in_vectors(divide_up(wanted_bins, windows));
    const double chance = surviving * share_of(window_bins, row.constant("BINS"), row.geometry);
    const std::uint32_t needed = staging_for(tile, chance, surviving < 1);
    row.define("WINDOW_BINS", window_bins).define("STAGING", needed);
    if (row.shared_bytes() <= bytes) {
      const std::uint32_t spare = (bytes - row.shared_bytes()) / kStagedBytes / 4 * 4;
      return row.define("STAGING", std::min(tile, needed + spare));
    }
    if (window_bins == kVectorWords) return row;
  }
}

// After the first round, a cut's edges lie nearly in the order of their far nodes. A tile's may
// then all fall into one window, so it shrinks until it needs no other.
KernelRow with_tile(KernelRow row, std::uint32_t bytes, double surviving, bool in_one_window) {
  const std::uint32_t bins = row.constant("BINS");
  do {
    KernelRow fitted = with_sorter(row, bytes, bins, tile_of(row), surviving);
    if (!in_one_window || fitted.constant("WINDOW_BINS") >= bins) return fitted;
  } while (shrink_tile(row));
  return row.define("WINDOW_BINS", bins)
      .define("STAGING", tile_of(row));  // for add_kernel to refuse
}

// The bitmap has to itself what the sorter leaves of `bytes`, and must end within the sorter.
KernelRow with_bitmap(KernelRow row, std::uint32_t bytes) {
  const std::uint32_t words = row.constant("NODE_WORDS");
  const std::uint32_t spare = (bytes - std::min(bytes, row.shared_bytes())) / 16 * kVectorWords;
  const std::uint32_t lacking = words - std::min(words, (row.shared_bytes() / 4) - kVectorWords);
  return row.define("FREE_WORDS", std::min(words, kVectorWords + std::max(spare, lacking)));
}

// What kernels/openings/tiled/tiles.cl needs.
KernelRow round_row(const PlanRequest& request, std::uint32_t line_cuts) {
  const auto& [geometry, rounds, limits, tuning] = request;
  const std::uint32_t cuts = line_cuts * geometry.lines();
  // The cuts of small graphs take several tiles too.
  const std::uint32_t most_threads =
      std::bit_floor(nodes_in_a_cut(geometry, cuts) / (16 * tuning.tile_quads));
  return {
      .geometry = geometry,
      .threads = request.threads_for(std::clamp(most_threads, kFewestThreads, tuning.tile_threads)),
      .constants = {{"CUTS", cuts},
                    {"QUADS", most_threads < kFewestThreads ? 1 : tuning.tile_quads},
                    {"NODE_WORDS", node_words_of(geometry, cuts)}},
      .traffic = {.taken = {.bytes = 10, .operations = 55}, .kept = {.bytes = 6}}};
}

// With no more room for its staging area than the smallest tile needs, or the bitmap has anyway.
KernelRow splitting_row(const PlanRequest& request, std::uint32_t line_cuts) {
  KernelRow row = round_row(request, line_cuts);
  row.name = row.stage = "tiled_split";
  row.file = "kernels/openings/tiled/tiled_split.cl";
  row.shared = kernels::TiledSplitMemory::bytes;
  row.traffic.kept.operations = 280;
  return row.define("FREE_WORDS", 0)
      .define("STAGING_WORDS", std::max(row.constant("NODE_WORDS"), 6 * kFewestThreads));
}

}  // namespace

std::uint32_t nodes_in_a_cut(const Geometry& geometry, std::uint32_t cuts) {
  return static_cast<std::uint32_t>(share_of(1, cuts, geometry) *
                                    static_cast<double>(edge_count(geometry.edge_bits)));
}

std::uint32_t cuts_of_a_line(const PlanRequest& request) {
  const Geometry& geometry = request.geometry;
  const auto fit = [&](std::uint32_t all_cuts) {
    return nodes_in_a_cut(geometry, all_cuts) <= kMostCutNodes &&
           kHeaderBytes + (4 * node_words_of(geometry, all_cuts)) <= request.most_shared_bytes();
  };
  std::uint32_t cuts = std::max(kFewestCuts, request.tuning.tile_cuts);
  while (cuts < kMostCuts && !fit(cuts * geometry.lines())) ++cuts;
  return cuts;
}

KernelRow tiled_seed_row(const Draft& draft, const TiledChoice& choice) {
  const auto& [geometry, rounds, limits, tuning] = draft.request;
  const std::uint32_t cuts = choice.cuts * geometry.lines();
  const auto blocks = static_cast<std::uint32_t>(edge_count(geometry.edge_bits) / kBlockEdges);
  const std::uint32_t threads =
      draft.request.threads_for(std::clamp(blocks, kFewestThreads, tuning.tile_seed_threads));
  const KernelRow row{.name = "tiled_seed",
                      .file = "kernels/openings/tiled/tiled_seed.cl",
                      .shared = kernels::Sorter::bytes,
                      .geometry = geometry,
                      .threads = threads,
                      .constants = {{"BINS", cuts}},
                      .traffic = {.scanned = {.hashes = 1, .operations = 9},
                                  .taken = {.bytes = 6, .operations = 45}},
                      // A thread needs about 168 registers, and a multiprocessor has those for 384.
                      .resident_groups = std::max(1U, 384 / threads)};
  const std::uint32_t bytes =
      std::min(1024 * tuning.tile_seed_kib, draft.request.most_shared_bytes());
  const auto slice_cuts = static_cast<std::uint32_t>(divide_up(cuts, choice.slices));
  return with_sorter(row, bytes, slice_cuts, threads * kBlockEdges, 1);
}

KernelRow tiled_trim_row(const Draft& draft, const TiledChoice& choice, unsigned round) {
  const bool to_cells = round == choice.rounds;
  KernelRow row = round_row(draft.request, choice.cuts);
  row.name = row.stage = "tiled_trim";
  row.file = "kernels/openings/tiled/tiled_trim.cl";
  row.shared = kernels::TiledTrimMemory::bytes;
  row.define("BINS", to_cells ? draft.geometry.lines() : row.constant("CUTS"));
  row.define("TO_CELLS", to_cells ? 1 : 0).define("FREE_WORDS", kVectorWords);
  row.traffic.kept.operations = round == 1 ? 150 : 105;  // the first round's runs are the shortest
  const std::uint32_t bytes = draft.request.most_shared_bytes();
  return with_bitmap(with_tile(row, bytes, share_surviving(draft, round), round > 1), bytes);
}

bool has_room_to_split(const PlanRequest& request, std::uint32_t line_cuts) {
  return splitting_row(request, line_cuts).shared_bytes() <= request.most_shared_bytes();
}

KernelRow tiled_split_row(const Draft& draft, const TiledChoice& choice, unsigned round) {
  KernelRow row = splitting_row(draft.request, choice.cuts);
  const std::uint32_t spare_words = (draft.request.most_shared_bytes() - row.shared_bytes()) / 4;
  const std::uint32_t most_edges =
      (row.constant("STAGING_WORDS") + spare_words) / 12 * 8;  // of 6 bytes
  while (staging_for(tile_of(row), share_surviving(draft, round), true) > most_edges &&
         shrink_tile(row)) {
  }
  const std::uint32_t edges = std::min(tile_of(row), most_edges);
  return row.define("STAGING", edges)
      .define("STAGING_WORDS", std::max(row.constant("STAGING_WORDS"), edges / 2 * 3));
}

}  // namespace corella
