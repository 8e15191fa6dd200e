#include "trimmer/tuning/tuning.hpp"

#include <algorithm>
#include <array>

#include "config/values.hpp"
#include "support/error.hpp"

namespace corella {
namespace {

// These two were chosen on an H100, the last with --imitate; docs/performance.md has the figures.
constexpr Tuning kDatacentre{.wide = 1};
// A GeForce multiprocessor holds one group with the usual rings, so that group needs more threads.
// The seed is bound by hashing, and gains more from three groups with short packets.
constexpr Tuning kGeForce{.seed_quads = 1,
                          .split_threads = 1024,
                          .split_quads = 1,
                          .trim_threads = 1024,
                          .trim_quads = 1,
                          .hash_threads = 1024,
                          .hash_quads = 1,
                          .seed_packet = 8,
                          .group_kilo_edges = 256,
                          .groups_per_multiprocessor = 4};
// Never run. GCN's compute unit has 64 KiB of local memory, and holds one group of each kernel that
// scatters. RDNA's pair of them has 128 KiB, and holds three of the seed's.
constexpr Tuning kRadeon = [] {
  Tuning tuning = kGeForce;
  tuning.seed_threads = 512;
  return tuning;
}();
// GCN has too few registers for larger groups of these kernels.
constexpr Tuning kRadeonBeforeRdna = [] {
  Tuning tuning = kRadeon;
  tuning.list_threads = 512;
  tuning.tile_threads = 512;
  tuning.tile_quads = 2;
  return tuning;
}();
constexpr std::uint32_t kGeForceSharedBytes = 100 * 1024;

constexpr std::array kOffOn{0U, 1U};
constexpr std::array kLeanRounds{0U, 1U, 2U, 3U, 4U, 5U};
constexpr std::array kListThreads{512U, 1024U};
constexpr std::array kNotes{16U, 17U, 18U, 19U, 20U, 21U, 22U, 23U, 24U};
constexpr std::array kRotations{0U, 1U, 2U};
constexpr std::array kTileRounds{0U, 3U, 4U, 5U, 6U, 7U, 8U};
constexpr std::array kCuts{2U, 9U, 12U, 16U};
constexpr std::array kSeedThreads{64U, 128U, 256U};
constexpr std::array kSeedKib{21U, 32U, 48U, 64U, 74U, 96U};
constexpr std::array kScreenRounds{0U, 4U, 5U, 6U, 7U, 8U, 9U, 10U, 11U, 13U, 15U, 17U, 21U};
constexpr std::array kJoinPaths{4U, 8U, 16U};
constexpr std::array kTierBuckets{64U, 128U, 256U, 512U, 1024U};
constexpr std::array kWorkspaces{0U, 1U, 2U, 3U};
constexpr std::array kLines{1U, 2U, 4U, 8U, 16U, 32U, 64U, 128U, 256U};
constexpr std::array kThreads{64U, 128U, 256U, 512U, 1024U};
constexpr std::array kQuads{1U, 2U, 4U};
constexpr std::array kKiloEdges{16U, 32U, 64U, 128U, 256U, 512U, 1024U};
constexpr std::array kGroups{2U, 3U, 4U, 6U, 8U, 16U};
constexpr std::array kPackets{4U, 8U, 16U, 32U};
constexpr std::array kFilterKib{16U, 32U, 48U, 64U, 96U, 112U, 224U};
constexpr std::array kBitsPerEdge{2U, 3U, 4U, 5U, 6U, 8U, 12U};
constexpr std::array kPeelKiloEdges{0U, 256U, 512U, 1024U, 2048U, 4096U};

constexpr auto kKnobs = std::to_array<TuningKnob>({
    {"wide", &Tuning::wide, kOffOn},
    {"posted", &Tuning::posted, kOffOn},
    {"lean_rounds", &Tuning::lean_rounds, kLeanRounds},
    {"lanes", &Tuning::workspaces, kWorkspaces},
    {"scratch_lines", &Tuning::scratch_lines, kLines},
    {"multiplied_rotations", &Tuning::multiplied_rotations, kRotations},
    {"list_threads", &Tuning::list_threads, kListThreads},
    {"post_threads", &Tuning::post_threads, kThreads},
    {"envelope_notes", &Tuning::envelope_notes, kNotes},
    {"tile_rounds", &Tuning::tile_rounds, kTileRounds},
    {"tile_split", &Tuning::tile_split, kOffOn},
    {"tile_cuts", &Tuning::tile_cuts, kCuts},
    {"tile_seed_threads", &Tuning::tile_seed_threads, kSeedThreads},
    {"tile_seed_kib", &Tuning::tile_seed_kib, kSeedKib},
    {"tile_threads", &Tuning::tile_threads, kThreads},
    {"tile_quads", &Tuning::tile_quads, kQuads},
    {"seed_threads", &Tuning::seed_threads, kThreads},
    {"seed_quads", &Tuning::seed_quads, kQuads},
    {"seed_group_kilo_edges", &Tuning::seed_group_kilo_edges, kKiloEdges},
    {"split_threads", &Tuning::split_threads, kThreads},
    {"split_quads", &Tuning::split_quads, kQuads},
    {"trim_threads", &Tuning::trim_threads, kThreads},
    {"trim_quads", &Tuning::trim_quads, kQuads},
    {"hash_threads", &Tuning::hash_threads, kThreads},
    {"hash_quads", &Tuning::hash_quads, kQuads},
    {"packet", &Tuning::packet, kPackets},
    {"seed_packet", &Tuning::seed_packet, kPackets},
    {"group_kilo_edges", &Tuning::group_kilo_edges, kKiloEdges},
    {"groups_per_multiprocessor", &Tuning::groups_per_multiprocessor, kGroups},
    {"screen", &Tuning::screen, kOffOn},
    {"screen_round", &Tuning::screen_round, kScreenRounds},
    {"join_paths", &Tuning::join_paths, kJoinPaths},
    {"tier_buckets", &Tuning::tier_buckets, kTierBuckets},
    {"sieve_threads", &Tuning::sieve_threads, kThreads},
    {"tail_threads", &Tuning::tail_threads, kThreads, true},
    {"tail_filter_kib", &Tuning::tail_filter_kib, kFilterKib, true},
    {"tail_bits_per_edge", &Tuning::tail_bits_per_edge, kBitsPerEdge, true},
    {"peel_kilo_edges", &Tuning::peel_kilo_edges, kPeelKiloEdges, true},
});

const TuningKnob& knob_named(std::string_view name) {
  const auto* const knob = std::ranges::find(kKnobs, name, &TuningKnob::name);
  if (knob != kKnobs.end()) return *knob;
  std::vector<std::string> names;
  std::ranges::transform(kKnobs, std::back_inserter(names),
                         [](const TuningKnob& known) { return std::string{known.name}; });
  throw Error{Fault::usage, "tuning: there is no \"{}\". Write NAME=VALUE with one of {}.", name,
              join(names, ", ")};
}

}  // namespace

Tuning default_tuning(const gpu::DeviceInfo& device) {
  if (device.vendor == gpu::Vendor::amd)
    return device.architecture.starts_with("gfx1") ? kRadeon : kRadeonBeforeRdna;
  if (!device.architecture.starts_with("sm_")) return {};
  return device.shared_memory_bytes <= kGeForceSharedBytes ? kGeForce : kDatacentre;
}

std::span<const TuningKnob> tuning_knobs() { return kKnobs; }

bool is_knob(std::string_view name) {
  return std::ranges::count(kKnobs, lower_case(trimmed(name)), &TuningKnob::name) > 0;
}

Tuning adjusted(Tuning tuning, std::string_view assignments) {
  for (const auto& assignment : split(lower_case(assignments), ",")) {
    const auto sides = split(assignment, "=");
    const auto& knob = knob_named(sides.size() == 2 ? sides[0] : assignment + "=");
    const auto choice = std::ranges::find(knob.choices, to_integer(sides[1]));
    if (choice == knob.choices.end()) {
      std::vector<std::string> choices;
      for (const unsigned value : knob.choices) choices.push_back(std::to_string(value));
      throw Error{Fault::usage, "tuning: {} cannot be {}. Choose from {}.", knob.name, sides[1],
                  join(choices, ", ")};
    }
    tuning.*knob.value = *choice;
  }
  return tuning;
}

std::string differences(const Tuning& base, const Tuning& tuning) {
  std::vector<std::string> assignments;
  for (const auto& knob : kKnobs) {
    if (tuning.*knob.value == base.*knob.value) continue;
    assignments.push_back(formatted("{}={}", knob.name, tuning.*knob.value));
  }
  return join(assignments, ",");
}

}  // namespace corella
