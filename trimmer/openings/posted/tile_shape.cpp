#include "trimmer/openings/posted/tile_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace corella {
namespace {

constexpr std::uint32_t kFewestWalkers = 32;
constexpr std::uint32_t kEnvelopeNotes = 24;
constexpr std::uint32_t kMostMailboxes = 2047;         // what a receipt has bits to number
constexpr std::uint32_t kMostMailboxNodes = 15 << 16;  // and a note
constexpr std::uint32_t kMostJudgePasses = 4;
constexpr std::uint32_t kListedEdges = 28;  // of a word of 32, in which round 1 leaves 21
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

// An odd multiple of 8 keeps the quarters of an envelope in different banks.
constexpr std::uint32_t kMailboxStep = 16;

std::uint32_t fewest_mailboxes(const Brief& brief, std::uint32_t walkers, std::uint32_t quads) {
  const auto fewest = divide_up(std::uint64_t{4} * quads * walkers, brief.tuning.envelope_notes);
  return static_cast<std::uint32_t>(round_up(fewest + 8, kMailboxStep) - 8);
}

// Nothing if it is too large for a group.
std::optional<TileShape> shape_for(const Brief& brief, std::uint32_t walkers, std::uint32_t quads,
                                   std::uint32_t mailboxes) {
  TileShape tile{.geometry = brief.geometry,
                 .walkers = walkers,
                 .quads = quads,
                 .mailboxes = mailboxes,
                 .judge_threads = brief.threads_for(std::min(1024U, 2 * walkers))};
  const double notes = 1.0 * walkers * tile.paces() / tile.mailboxes;
  const auto [mean, variance] = spilling_at(notes);
  const double spills = room_for(tile.mailboxes * mean, tile.mailboxes * variance, 4);
  tile.spills = static_cast<std::uint32_t>(std::ceil(spills));
  tile.leak = mean / notes;
  const bool fits =
      mailboxes <= kMostMailboxes && tile.post_row(1).shared_bytes() <= brief.most_shared_bytes();
  return fits ? std::optional{tile} : std::nullopt;
}

std::optional<TileShape> largest_shape(const Brief& brief) {
  // A small graph still gets walks of some length.
  const std::uint32_t most_walkers = brief.threads_for(
      std::clamp(brief.geometry.bitmap_words() / 256, kFewestWalkers, brief.tuning.post_threads));
  for (std::uint32_t walkers = most_walkers; walkers >= kFewestWalkers; walkers /= 2) {
    for (std::uint32_t quads = brief.tuning.post_quads; quads >= 4; --quads) {
      const auto tile = shape_for(brief, walkers, quads, fewest_mailboxes(brief, walkers, quads));
      if (tile) return tile;
    }
  }
  return std::nullopt;
}

// How far apart the mailboxes start. Each has a few nodes more than that, which add up.
std::uint32_t mailbox_stride(const TileShape& tile, std::uint32_t slices) {
  return static_cast<std::uint32_t>(edge_count(tile.geometry.edge_bits) / slices / tile.mailboxes) &
         ~1U;
}

std::uint32_t mailbox_nodes(const TileShape& tile, std::uint32_t slices) {
  return mailbox_stride(tile, slices) + (2 * tile.mailboxes) + 4;
}

// Nothing if a mailbox has too many nodes even in the most slices.
std::optional<TileShape> with_fewest_slices(TileShape tile, const Brief& brief) {
  for (tile.fewest_slices = brief.tuning.post_slices; tile.fewest_slices <= TileShape::kMostSlices;
       ++tile.fewest_slices) {
    if (mailbox_nodes(tile, tile.fewest_slices) <= kMostMailboxNodes &&
        tile.judge_row(tile.fewest_slices).shared_bytes() <= brief.most_shared_bytes()) {
      return tile;
    }
  }
  return std::nullopt;
}

double envelope_bytes(const TileShape& tile) {
  return 64.0 * tile.mailboxes / (tile.walkers * tile.paces());
}

KernelRow posted_row(const TileShape& tile, std::uint32_t slices, KernelRow row) {
  row.geometry = tile.geometry;
  row.define("SLICES", slices).define("DIGITS", TileShape::digits_for(slices));
  row.define("WALKERS", tile.walkers)
      .define("QUADS", tile.quads)
      .define("ENVELOPE_NOTES", kEnvelopeNotes);
  return row.define("MAILBOXES", tile.mailboxes).define("BUNDLE", TileShape::kBundle);
}

}  // namespace

std::optional<TileShape> TileShape::within(const Brief& brief) {
  // Emptier envelopes cost less than another pass.
  for (std::uint32_t passes = brief.tuning.judge_passes; passes <= kMostJudgePasses; ++passes) {
    for (auto tile = largest_shape(brief); tile;
         tile = shape_for(brief, tile->walkers, tile->quads, tile->mailboxes + kMailboxStep)) {
      tile->judge_passes = passes;
      if (const auto sliced = with_fewest_slices(*tile, brief)) return sliced;
    }
  }
  return std::nullopt;
}

std::uint32_t TileShape::digits_for(std::uint32_t slices) {
  if (slices <= 4) return 1;
  return slices <= 6 ? 2 : 4;
}

KernelRow TileShape::label_row(std::uint32_t slices, unsigned round) const {
  const std::uint32_t threads = std::min(256U, walkers);
  return posted_row(*this, slices,
                    {.name = round == 1 ? "label_all" : "label",
                     .file = round == 1 ? "kernels/openings/posted/label_all.cl"
                                        : "kernels/openings/posted/label.cl",
                     .threads = threads,
                     .constants = {{"LIST_ROOM", kListedEdges * threads}},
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
  const auto words = 4 * divide_up(mailbox_nodes(*this, slices), std::uint64_t{128} * judge_passes);
  return posted_row(
      *this, slices,
      {.name = "judge",
       .file = "kernels/openings/posted/judge.cl",
       .threads = judge_threads,
       .constants = {{"BITMAP_WORDS", words}, {"PASSES", judge_passes}},
       .traffic = {.taken = {.bytes = judge_passes * envelope_bytes(*this) * (2 + (1.0 / 16)),
                             .operations = 42.0 * judge_passes}}});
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
