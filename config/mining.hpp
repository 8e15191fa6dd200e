#pragma once

#include "config/cards.hpp"
#include "config/device_choice.hpp"
#include "config/pools.hpp"
#include "pow/chain.hpp"

namespace corella {

// The sizes of --demo. Either gives a share every few seconds.
inline constexpr unsigned kDemoEdgeBitsOnGpus = 29;
inline constexpr unsigned kDemoEdgeBitsOnCpus = 18;

// What decides the graph's size.
enum class Sizing : std::uint8_t { by_user, by_chain, by_devices };

// What a master needs.
struct MiningSettings {
  // Whether a pool of this family can be mined on. A size for tests takes that of the pool's chain.
  [[nodiscard]] bool may_mine(Family family) const {
    return sizing == Sizing::by_chain || family == puzzle.family ||
           puzzle.edge_bits < max_edge_bits(Family::cuckaroo);
  }
  [[nodiscard]] Puzzle puzzle_on(const Chain& chain) const {
    return {sizing == Sizing::by_chain ? chain.puzzle.edge_bits : puzzle.edge_bits,
            puzzle.proof_size, chain.puzzle.family};
  }

  std::vector<PoolSettings> pools;
  std::optional<Duration> max_latency;
  std::vector<DeviceChoice> devices;  // none: every GPU
  // These narrow a choice of GPUs that names no back end:
  std::string vendor;  // "amd" or "nvidia"; empty for any
  bool uses_cuda = true;
  bool uses_opencl = true;
  Puzzle puzzle;
  Sizing sizing = Sizing::by_user;
  bool cpu_fallback = false;  // the CPU will do where there is no GPU
  std::optional<std::uint64_t> start_nonce;
  std::vector<CardSettings> cards{CardSettings{}};  // one for all, or one for each worker
  Duration timeout = std::chrono::seconds{15};  // the unit of every deadline on pools and workers
  std::string worker_program;                   // empty: this one
};

}  // namespace corella
