#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pow/graph.hpp"

namespace corella {

// In the order in which Grin's verifier looks for them.
enum class Verdict : std::uint8_t {
  ok,
  wrong_length,
  edge_too_big,
  not_ascending,
  endpoint_mismatch,
  branch,
  dead_end,
  short_cycle,
};

[[nodiscard]] Verdict verify(const Keys& keys, const Puzzle& puzzle, const Proof& proof);

// "46,120,175", as `corella verify` takes it.
[[nodiscard]] std::string to_string(const Proof& proof);

// "dead_end"
[[nodiscard]] std::string_view name_of(Verdict verdict);

// "cycle dead ends", as Grin's node logs it.
[[nodiscard]] std::string_view explanation_of(Verdict verdict);

}  // namespace corella
