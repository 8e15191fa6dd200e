#include "trimmer/openings/posted/tile_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace corella {
namespace {

constexpr std::uint32_t kFewestWalkers = 32;
constexpr std::uint32_t kEnvelopeNotes = 24;
constexpr std::uint32_t kMostMailboxes = 2047;         // what a receipt has bits to number
constexpr std::uint32_t kMostBitmapBytes = 15 * 8192;  // and a note
constexpr double kLabelBytes = 0.5;

struct Spilling {
  double mean = 0;
  double variance = 0;
};

// The notes that an envelope passes on to the next, when each gets a Poisson number of new ones.
Spilling spilling_at(double notes) {
  constexpr std::size_t kMost = 64;
  constexpr int kTilesToSettle = 12;
  std::array<double, kMost> arriving{std::exp(-notes)};
  for (std::size_t n = 1; n < kMost; ++n)
    arriving.at(n) = arriving.at(n - 1) * notes / static_cast<double>(n);
  std::array<double, 2 * kMost> spilled{1};
  for (int tile = 0; tile < kTilesToSettle; ++tile) {
    const auto before = std::exchange(spilled, {});
    for (std::size_t old = 0; old < kMost; ++old) {
      for (std::size_t n = 0; n < kMost; ++n) {
        spilled.at(std::max<std::size_t>(old + n, kEnvelopeNotes) - kEnvelopeNotes) +=
            before.at(old) * arriving.at(n);
      }
    }
  }
  Spilling spilling;
  for (double n = 0; const double probability : spilled) {
    spilling.mean += n * probability;
    spilling.variance += n * n * probability;
    ++n;
  }
  spilling.variance -= spilling.mean * spilling.mean;
  return spilling;
}

TileShape shape_for(const Brief& brief, std::uint32_t walkers, std::uint32_t quads) {
  TileShape tile{.geometry = brief.geometry,
                 .walkers = walkers,
                 .quads = quads,
                 .judge_threads = brief.threads_for(std::min(1024U, 2 * walkers))};
  // An odd multiple of 8 keeps the quarters of an envelope in different banks.
  const auto fewest = divide_up(std::uint64_t{walkers} * tile.paces(), brief.tuning.envelope_notes);
  tile.mailboxes = static_cast<std::uint32_t>(round_up(fewest + 8, 16) - 8);
  const double notes = 1.0 * walkers * tile.paces() / tile.mailboxes;
  const auto [mean, variance] = spilling_at(notes);
  const double spills = room_for(tile.mailboxes * mean, tile.mailboxes * variance, 4);
  tile.spills = static_cast<std::uint32_t>(std::ceil(spills));
  tile.leak = mean / notes;
  return tile;
}

// How far apart the mailboxes start. Each has a few nodes more than that, which add up.
std::uint32_t mailbox_stride(const TileShape& tile, std::uint32_t slices) {
  return static_cast<std::uint32_t>(edge_count(tile.geometry.edge_bits) / slices / tile.mailboxes) &
         ~1U;
}

double envelope_bytes(const TileShape& tile) {
  return 64.0 * tile.mailboxes / (tile.walkers * tile.paces());
}

KernelRow posted_row(const TileShape& tile, std::uint32_t slices, KernelRow row) {
  row.geometry = tile.geometry;
  row.define("SLICES", slices).define("DIGITS", TileShape::digits_for(slices));
  row.define("WALKERS", tile.walkers).define("QUADS", tile.quads);
  return row.define("MAILBOXES", tile.mailboxes).define("BUNDLE", TileShape::kBundle);
}

}  // namespace

std::optional<TileShape> TileShape::within(const Brief& brief) {
  const Tuning& tuning = brief.tuning;
  // A small graph still gets walks of some length.
  const std::uint32_t most_walkers = brief.threads_for(
      std::clamp(brief.geometry.bitmap_words() / 256, kFewestWalkers, tuning.post_threads));
  const std::uint32_t most_bitmap_bytes = std::min(brief.most_shared_bytes(), kMostBitmapBytes);
  for (std::uint32_t walkers = most_walkers; walkers >= kFewestWalkers; walkers /= 2) {
    for (std::uint32_t quads = tuning.post_quads; quads >= 4; --quads) {
      TileShape tile = shape_for(brief, walkers, quads);
      if (tile.mailboxes > kMostMailboxes ||
          tile.post_row(1).shared_bytes() > brief.most_shared_bytes()) {
        continue;
      }
      for (tile.fewest_slices = tuning.post_slices; tile.fewest_slices <= kMostSlices;
           ++tile.fewest_slices) {
        if (tile.judge_row(tile.fewest_slices).shared_bytes() <= most_bitmap_bytes) return tile;
      }
      return std::nullopt;
    }
  }
  return std::nullopt;
}

std::uint32_t TileShape::digits_for(std::uint32_t slices) {
  if (slices <= 4) return 1;
  return slices <= 6 ? 2 : 4;
}

KernelRow TileShape::label_row(std::uint32_t slices, unsigned round) const {
  return posted_row(*this, slices,
                    {.name = round == 1 ? "label_all" : "label",
                     .file = round == 1 ? "kernels/openings/posted/label_all.cl"
                                        : "kernels/openings/posted/label.cl",
                     .threads = std::min(256U, walkers),
                     .traffic = {.swept = {.bytes = kLabelBytes + (round == 1 ? 0 : 0.125),
                                           .operations = round == 1 ? 0.0 : 5.0},
                                 .taken = {.hashes = 1, .operations = 14}},
                     .stage = "label"});
}

KernelRow TileShape::post_row(std::uint32_t slices) const {
  return posted_row(
      *this, slices,
      {.name = "post",
       .file = "kernels/openings/posted/post.cl",
       .threads = walkers,
       .constants = {{"SPILLS", spills}, {"MAILBOX_STRIDE", mailbox_stride(*this, slices)}},
       .traffic = {
           .swept = {.bytes = digits_for(slices) / 8.0, .operations = 1.2 * digits_for(slices)},
           .taken = {.bytes = envelope_bytes(*this) + 2, .hashes = 1, .operations = 50}}});
}

KernelRow TileShape::judge_row(std::uint32_t slices) const {
  const std::uint32_t nodes = mailbox_stride(*this, slices) + (2 * mailboxes) + 4;
  return posted_row(*this, slices,
                    {.name = "judge",
                     .file = "kernels/openings/posted/judge.cl",
                     .threads = judge_threads,
                     .constants = {{"BITMAP_WORDS", 4 * divide_up(nodes, 128)}},
                     .traffic = {.taken = {.bytes = envelope_bytes(*this) * (2 + (1.0 / 16)),
                                           .operations = 42}}});
}

KernelRow TileShape::collect_row(std::uint32_t slices) const {
  const double verdict_bytes = 4.0 / paces();
  return posted_row(
      *this, slices,
      {.name = "collect",
       .file = "kernels/openings/posted/collect.cl",
       .threads = std::min(512U, walkers),
       .traffic = {.taken = {.bytes = 2 + (envelope_bytes(*this) / 16) + verdict_bytes,
                             .operations = 14}}});
}

KernelRow TileShape::deposit_row(std::uint32_t slices) const {
  return posted_row(
      *this, slices,
      {.name = "deposit",
       .file = "kernels/openings/posted/deposit.cl",
       .threads = std::min(256U, walkers),
       .traffic = {.swept = {.bytes = kLabelBytes + 0.125, .operations = 2.0 + (2 * slices)},
                   .taken = {.bytes = 4.0 / paces(), .operations = 3}},
       // A thread keeps five registers for each slice.
       .resident_groups = slices <= 6 ? 4U : 2U});
}

}  // namespace corella
