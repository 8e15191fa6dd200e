#include "pow/chain.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "pow/addresses.hpp"
#include "pow/difficulty.hpp"

namespace corella {
namespace {

using namespace std::chrono_literals;

Hash plain_hash(const Proof& proof, unsigned edge_bits) {
  return blake2b(pack_proof(proof, edge_bits));
}

Hash epic_hash(const Proof& proof, unsigned edge_bits) {
  Bytes packed = pack_proof(proof, edge_bits);
  packed.insert(packed.begin(), 0);  // Cuckoo's number among its algorithms
  return blake2b(packed);
}

std::uint64_t plain_weight(const HeaderFields& /*header*/, unsigned edge_bits) {
  return graph_weight(edge_bits);
}

std::uint64_t grin_weight(const HeaderFields& /*header*/, unsigned edge_bits) {
  return edge_bits == 31 ? 0 : graph_weight(edge_bits);
}

std::uint64_t mwc_weight(const HeaderFields& /*header*/, unsigned edge_bits) {
  return edge_bits > 31 ? 1 : graph_weight(edge_bits);
}

// Epic Cash weighs other graphs by their distance from C24, in either direction.
std::uint64_t epic_weight(const HeaderFields& header, unsigned edge_bits) {
  if (edge_bits == 31) return header.secondary_scaling;
  return (std::uint64_t{2} << (std::max(edge_bits, 24U) - std::min(edge_bits, 24U))) * edge_bits;
}

// These three follow each node's consensus rules, from the era of 2026 on.
double mwc_reward(std::uint64_t height) {
  if (height < 5'356'260) return 0.05;
  return height < 10'597'860 ? 0.025 : 0.01;
}

double epic_reward(std::uint64_t height) {
  constexpr std::uint64_t kLastEra = 4'642'560;
  constexpr std::uint64_t kHalving = 2'102'400;
  if (height <= kLastEra) return 1;
  return std::ldexp(0.15625,
                    -static_cast<int>(std::min<std::uint64_t>((height - kLastEra) / kHalving, 64)));
}

double tari_reward(std::uint64_t height) {
  constexpr double kDecay = 0x1p-21 + 0x1p-22 + 0x1p-23 + 0x1p-25 + 0x1p-26 + 0x1p-37;
  return 13'952.877857 * std::pow(1 - kDecay, static_cast<double>(height));
}

constexpr auto kChains = std::to_array<Chain>({
    {.coin = Coin::grin,
     .name = "Grin",
     .ticker = "GRIN",
     .puzzle = {32},
     .block_time = 60s,
     .puzzle_block_time = 60s,
     .reward_at = [](std::uint64_t) { return 60.0; },
     .proof_hash = plain_hash,
     .difficulty_of = difficulty_of,
     .weight_of = grin_weight,
     .fault_in_address = fault_in_grin_address},
    {.coin = Coin::mwc,
     .name = "MWC",
     .ticker = "MWC",
     .puzzle = {31},
     .block_time = 60s,
     .puzzle_block_time = 60s,
     .reward_at = mwc_reward,
     .proof_hash = plain_hash,
     .difficulty_of = difficulty_of,
     .weight_of = mwc_weight},
    {.coin = Coin::epic,
     .name = "Epic Cash",
     .ticker = "EPIC",
     .puzzle = {31},
     .block_time = 60s,
     .puzzle_block_time = 1500s,  // one block in 25
     .reward_at = epic_reward,
     .proof_hash = epic_hash,
     .difficulty_of = difficulty_of,
     .weight_of = epic_weight,
     .weighs_shares = true},
    {.coin = Coin::tari,
     .name = "Tari",
     .ticker = "XTM",
     .puzzle = Puzzle::cuckaroo(29),
     .block_time = 120s,
     .puzzle_block_time = 480s,
     .reward_at = tari_reward,
     .proof_hash = plain_hash,
     .difficulty_of = [](const Hash& hash, std::uint64_t) { return tari_difficulty_of(hash); },
     .weight_of = [](const HeaderFields&, unsigned) { return std::uint64_t{1}; },
     .fault_in_address = fault_in_tari_address},
    {.coin = Coin::unknown,
     .name = "an unknown coin",
     .puzzle = {32},
     .block_time = 60s,
     .proof_hash = plain_hash,
     .difficulty_of = difficulty_of,
     .weight_of = plain_weight},
});

}  // namespace

bool Chain::has_no_use_for(const Puzzle& mined) const {
  return coin != Coin::unknown && mined.has_mined_size() && mined.edge_bits != puzzle.edge_bits;
}

std::uint64_t Chain::share_scale(const HeaderFields& header, unsigned edge_bits) const {
  return weighs_shares ? std::max<std::uint64_t>(1, weight_of(header, edge_bits)) : 1;
}

const Chain& chain_of(Coin coin) { return kChains.at(static_cast<std::size_t>(coin)); }

std::span<const Chain> known_chains() { return std::span{kChains}.first(kChains.size() - 1); }

Coin coin_of(const HeaderFields& header, std::uint64_t job_height) {
  if (header.height != job_height) return Coin::unknown;
  // Grin has had no secondary proof of work to scale since it took this version.
  if (header.version == kGrinVersion && header.secondary_scaling == 0) return Coin::grin;
  return header.version == kMwcVersion ? Coin::mwc : Coin::unknown;
}

}  // namespace corella
