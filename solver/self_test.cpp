#include "solver/self_test.hpp"

#include <array>

#include "pow/keys.hpp"

namespace corella {
namespace {

// From C10 up: a nonce with a 42-cycle, under the all-zero test header. The proofs need not
// be stored, since the verifier recognises one.
constexpr std::array<std::uint32_t, kMaxEdgeBits - kMinEdgeBits + 1> kNonces{
    869, 77, 12, 42, 51, 4, 24, 24, 8, 68, 32, 0, 4, 2, 36, 18, 40, 13, 11, 20, 96, 99, 17};

}  // namespace

GraphTask self_test_graph(unsigned edge_bits) {
  const std::uint32_t nonce = kNonces.at(edge_bits - kMinEdgeBits);
  return {.keys = test_keys({}, nonce), .nonce = nonce, .known_answer = true};
}

void self_test(Trimmer& trimmer, unsigned edge_bits) {
  unsigned remaining = trimmer.concurrency();
  const auto next = [&](const std::stop_token&) -> std::optional<GraphTask> {
    if (remaining == 0) return std::nullopt;
    --remaining;
    return self_test_graph(edge_bits);
  };
  run_pipeline(trimmer, {edge_bits}, next, [](const GraphResult&) {});
}

}  // namespace corella
