#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/device_info.hpp"

namespace corella {

// Preferences that change a plan's speed and never its results. The planner scales them down where
// the device or the graph is too small for them.
struct Tuning {
  unsigned wide = 0;            // 1: the wide opening may be chosen
  unsigned posted = 1;          // 0: the posted one is chosen only where no other fits
  unsigned lean_rounds = 0;     // posted ones, if they fit; 0: as many as cost the least
  unsigned workspaces = 0;      // graphs side by side, if memory allows; 0: as pays best
  unsigned scratch_lines = 64;  // split at a time, at most; fewer make the launches too short
  unsigned list_threads = 1024;
  unsigned post_threads = 512;
  unsigned envelope_notes = 22;       // on average, of every 24 places; fuller envelopes spill more
  unsigned multiplied_rotations = 1;  // of SipHash's four, which CUDA moves to the multiplier

  unsigned tile_rounds = 0;  // of the tiled opening; 0: as many as cost the least
  unsigned tile_split = 1;   // 1: its last round may fill fine buckets, and so spare a split
  unsigned tile_cuts = 2;    // of a line, at least
  unsigned tile_seed_threads = 128;
  unsigned tile_seed_kib = 32;  // of shared memory for each group
  unsigned tile_threads = 1024;
  unsigned tile_quads = 4;  // for each thread, at most
  unsigned seed_threads = 256;
  unsigned seed_quads = 2;  // a thread handles four times this many edges in a batch
  unsigned seed_group_kilo_edges = 256;
  unsigned split_threads = 256;
  unsigned split_quads = 2;
  unsigned trim_threads = 256;
  unsigned trim_quads = 2;
  unsigned hash_threads = 256;  // of the trim that also hashes
  unsigned hash_quads = 2;
  unsigned packet = 16;       // 8 edges fill half a sector, and 32 leave room for only one group
  unsigned seed_packet = 32;  // at most
  unsigned group_kilo_edges = 64;          // a split or trim group's share of a line
  unsigned groups_per_multiprocessor = 8;  // in a launch, so that its last wave is short
  unsigned screen = 1;                     // 1: the screen may be chosen
  unsigned screen_round = 0;               // the screen comes no earlier than this
  unsigned join_paths = 16;     // for each thread of the screen, if there are threads enough
  unsigned tier_buckets = 256;  // that the screen joins side by side, at most
  unsigned sieve_threads = 1024;
  unsigned tail_threads = 1024;
  unsigned tail_filter_kib = 96;
  unsigned tail_bits_per_edge = 6;  // the tail starts once its filter has this many, and at least 4
  // Peeling starts once so few are left; 0: never. Any sooner, its tables outgrow the L2 cache.
  unsigned peel_kilo_edges = 1024;

  bool operator==(const Tuning&) const = default;
};

// What is good for a device without tuning.
[[nodiscard]] Tuning default_tuning(const gpu::DeviceInfo& device);

struct TuningKnob {
  std::string_view name;
  unsigned Tuning::* value;
  std::span<const unsigned> choices;
  bool is_behind_screen = false;  // it acts only on rounds that a screen spares most graphs
};

[[nodiscard]] std::span<const TuningKnob> tuning_knobs();

[[nodiscard]] bool is_knob(std::string_view name);

// Applies "name=value,name=value". Throws a usage Error.
[[nodiscard]] Tuning adjusted(Tuning tuning, std::string_view assignments);

// The assignments that turn `base` into `tuning`; empty if there are none.
[[nodiscard]] std::string differences(const Tuning& base, const Tuning& tuning);

}  // namespace corella
