#pragma once

#include <cstdint>

#include "pow/graph.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace corella {

// The indices as one little-endian number, `edge_bits` each.
[[nodiscard]] Bytes pack_proof(const Proof& proof, unsigned edge_bits);
// `packed` holds at least so many indices.
[[nodiscard]] Proof unpack_proof(const Bytes& packed, std::size_t indices, unsigned edge_bits);

// Unscaled at scale 1. See pow/chain.hpp for the others.
[[nodiscard]] std::uint64_t difficulty_of(const Hash& hash, std::uint64_t scale = 1);

// (2^256 - 1) over the whole hash, and at most 2^64 - 1.
[[nodiscard]] std::uint64_t tari_difficulty_of(const Hash& hash);

// As on Grin's and MWC's main networks, less their phase-outs of C31 and C32. A graph too small for
// those weighs what it does on a test network of its own size.
[[nodiscard]] std::uint64_t graph_weight(unsigned edge_bits);

}  // namespace corella
