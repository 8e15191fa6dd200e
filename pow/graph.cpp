#include "pow/graph.hpp"

namespace corella {

Block hash_block(Keys keys, std::uint64_t block) {
  Block hashes;
  for (unsigned i = 0; i < kBlockEdges; ++i)
    hashes[i] = siphash_on(keys, (block * kBlockEdges) + i);
  for (unsigned i = 0; i + 1 < kBlockEdges; ++i) hashes[i] ^= hashes.back();
  return hashes;
}

}  // namespace corella
